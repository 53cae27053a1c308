/** The top-level names in a Python source's import statements. */
export function importsOf(source: string): string[] {
  const statements = source.matchAll(/(?:^|;)[ \t]{0,80}(?:from[ \t]+(\w+)|import[ \t]+([^\n#;]+))/gm);
  return [...statements].flatMap(([, from, list]) =>
    from ?? list.split(",").flatMap((item) => /\w+/.exec(item)?.[0] ?? [])
  );
}
