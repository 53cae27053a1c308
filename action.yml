name: skillshelf validate
description: Checks Agent Skills against the spec, and for broken links, hidden text and credentials
inputs:
  paths:
    description: Skills or folders to check, one a line
    default: "."
  profile:
    description: default, spec or claude-upload
    default: default
  strict:
    description: Set to true to fail on warnings too
    default: "false"
  disable:
    description: Rules to turn off, separated by commas
    default: ""
  ignore:
    description: Globs to leave out, one a line
    default: ""
runs:
  using: composite
  steps:
    # Inputs travel as variables, so that none is ever read as shell code.
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_DISABLE: ${{ inputs.disable }}
        INPUT_IGNORE: ${{ inputs.ignore }}
