// The process that sits in one room at a time. See RoomPool for why it is a process.
import type { Command, News } from './messages.ts';
import { RoomParticipant } from './participant.ts';

let participant: RoomParticipant | undefined;

function tell(news: News): void {
  if (process.connected) process.send!(news);
}

process.on('message', (command: Command) => {
  if (command.type === 'join') {
    // A stay that is over may still have news, which must not reach the next call.
    const joining: RoomParticipant = new RoomParticipant(
      command,
      (news) => participant === joining && tell(news),
    );
    participant = joining;
    void joining.join();
  } else if (command.type === 'audio') {
    participant?.send(command.samples, command.sentAtMs);
  } else if (command.type === 'key') {
    participant?.press(command.key);
  } else {
    void participant?.leave().then((cleanly) => tell({ type: 'left', cleanly }));
    participant = undefined;
  }
});
// Ctrl-C reaches the whole process group, and the call still has to hang up.
process.on('SIGINT', () => {});
// The library's threads would keep a plain exit waiting.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
