// Prints built_in_exports.txt; run it with the newest Node 24. Only modules with the same names on every system are listed.
const MODULES = `buffer child_process crypto dns dns/promises events fs fs/promises http https os path readline
  readline/promises stream stream/promises timers timers/promises url util zlib`;

for (const name of MODULES.split(/\s+/)) console.log(name, ...Object.keys(await import(`node:${name}`)));
