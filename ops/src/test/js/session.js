// One session with 'convoy debug', through the client that VS Code's own adapters are tested with. DebugTest runs it.
const assert = require('node:assert/strict');
const { DebugClient } = require('@vscode/debugadapter-testsupport');

const [convoy, program, machine, path, lineText] = process.argv.slice(2);
const line = Number(lineText);
const threadId = 1;

async function session(client) {
  const ask = async (command, args) => (await client.send(command, args)).body;
  const stopAfter = async (command, args, reason, where = {}) => {
    const [, trace] = await Promise.all([ask(command, { threadId, ...args }), client.assertStoppedLocation(reason, where)]);
    return trace.body.stackFrames[0];
  };

  await client.hitBreakpoint({ program, machine }, { path, line });
  const { stackFrames } = await ask('stackTrace', { threadId });
  assert.deepEqual(stackFrames.map(frame => frame.name), ['sum', 'main', '_start']);
  const { scopes } = await ask('scopes', { frameId: stackFrames[0].id });
  const [locals, globals] = scopes.map(scope => scope.variablesReference);
  const { variables } = await ask('variables', { variablesReference: locals });
  assert.deepEqual(variables.map(each => each.name), ['big', 'count', 'squares', 'result', 'i']);

  const word = await ask('evaluate', { expression: 'word.whole', format: { hex: true } });
  assert.equal(word.result, '0x1020304');
  const memory = await ask('readMemory', { memoryReference: word.memoryReference, count: 4 });
  assert.equal(Buffer.from(memory.data, 'base64').readUInt32LE(), 0x01020304);
  const { dataId } = await ask('dataBreakpointInfo', { variablesReference: globals, name: 'total' });

  const pc = stackFrames[0].instructionPointerReference;
  const { instructions } = await ask('disassemble', { memoryReference: pc, instructionOffset: -2, instructionCount: 9 });
  assert.equal(instructions[2].address, pc);
  assert.ok(instructions.some(each => each.instruction.includes(' -> ') && each.line === line));
  const next = await stopAfter('stepIn', { granularity: 'instruction' }, 'step');
  assert.equal(next.instructionPointerReference, instructions[3].address);

  await ask('setBreakpoints', { source: { path }, breakpoints: [] });
  await ask('setDataBreakpoints', { breakpoints: [{ dataId, accessType: 'write' }] });
  assert.equal((await stopAfter('continue', {}, 'data breakpoint', { path })).name, 'main');
  await ask('setDataBreakpoints', { breakpoints: [] });
  await ask('setFunctionBreakpoints', { breakpoints: [{ name: 'factorial' }] });
  await stopAfter('continue', {}, 'function breakpoint');
  assert.equal((await ask('evaluate', { expression: 'n' })).result, '3');

  await ask('setFunctionBreakpoints', { breakpoints: [] });
  const [, exited] = await Promise.all([
    client.assertOutput('stdout', '43\n'),
    client.waitForEvent('exited'),
    client.waitForEvent('terminated'),
    ask('continue', { threadId }),
  ]);
  assert.equal(exited.body.exitCode, 3);
}

(async () => {
  const client = new DebugClient(convoy, 'debug', 'convoy');
  client.defaultTimeout = 120_000;
  await client.start();
  try {
    await session(client);
    console.log('passed');
  } catch (failure) {
    console.error(failure);
    process.exitCode = 1;
  }
  await client.stop();
  // The client leaves the timers of its waits running.
  process.exit();
})();
