- id: skillshelf
  name: Validate Agent Skills
  description: Checks every skill in the repository
  language: node
  entry: skillshelf validate
  # A deleted file can break a link, and a new skill can take a name, in skills that the commit does not touch.
  pass_filenames: false
  always_run: true
