// One peer in a process of its own, so that its CPU time can be told from the others'.
// A peer's module exports `start(options)`, which gives the function that does one round.
const [name, options] = process.argv.slice(2);
const { start } = await import(`./${name}.mjs`);
const round = await start(JSON.parse(options));

process.on('message', async (job) => process.send(await round(job)));
process.on('disconnect', () => process.exit());
process.send('ready');
