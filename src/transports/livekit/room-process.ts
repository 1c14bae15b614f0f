// The process that sits in rooms for a RoomPool.
import { type Addressed, type Command, type News, unpackAudio } from './messages.ts';
import { RoomParticipant } from './participant.ts';
import { stopNativeLogs } from './quiet-library.ts';

const participants = new Map<number, RoomParticipant>();
const outbox: Addressed<News>[] = [];

/** The rooms' audio all comes at the same moment, and one message for it all wakes the caller only once. */
function tell(stay: number, news: News): void {
  if (outbox.push({ stay, ...news }) > 1) return;
  setImmediate(() => process.connected && process.send!(outbox.splice(0)));
}

stopNativeLogs();
process.on('message', ({ stay, ...command }: Addressed<Command>) => {
  const participant = participants.get(stay);
  if (command.type === 'join') {
    const joining = new RoomParticipant(command, (news) => tell(stay, news));
    participants.set(stay, joining);
    joining.join();
  } else if (command.type === 'audio') {
    participant?.send(unpackAudio(command.pcm), command.sentAtMs);
  } else if (command.type === 'key') {
    participant?.press(command.key);
  } else {
    participants.delete(stay);
    void participant?.leave().then((cleanly) => tell(stay, { type: 'left', cleanly }));
  }
});
// Ctrl-C reaches the whole process group, and the calls still have to hang up.
process.on('SIGINT', () => {});
// The library's threads would keep a plain exit waiting.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
