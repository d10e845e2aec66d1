// Preloaded into a gateway: at its exit, names the OpenTelemetry packages that it loaded. They are all CommonJS.
process.on('exit', () => {
  const packages = Object.keys(require.cache).flatMap((path) => /@opentelemetry\/[\w-]+/.exec(path) ?? []);
  console.error(`Loaded: [${[...new Set(packages)].join()}]`);
});
