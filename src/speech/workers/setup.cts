// Runs before all else in a worker, as only the threads that start later take on its priority.
import os = require('node:os');

os.setPriority(Math.max(os.getPriority(), Number(process.env.CALLBACK_WORKER_PRIORITY)));
// Ctrl-C reaches the whole process group. The parent still needs its workers to keep finished calls.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());
