import { words } from './text.ts';

const FOREIGN_FAREWELL =
  /(^| )(adiós|hasta luego|au revoir|tschüss|auf wiederhören|auf wiedersehen|arrivederci|tchau|adeus|tot ziens|अलविदा)( |$)/;

/** A goodbye needs no answer, and the line may close after one. */
export function isFarewell(text: string): boolean {
  const ending = words(text).slice(-6).join(' ');
  const farewell =
    /\b(bye|goodbye|that'?s all|that is all|take care|see you|talk soon|good night|have a \w+ (day|evening|night))\b/;
  return (farewell.test(ending) || FOREIGN_FAREWELL.test(ending)) && !text.trim().endsWith('?');
}

const THANKS =
  /^((great|perfect|ok|okay|alright|lovely|wonderful|no|many) )*(thanks|thank you)( (very much|so much|a lot|again))?$/;

/** Whether a script's last line closes the call. Bare thanks do there, though not earlier. */
export function isClosing(text: string): boolean {
  return isFarewell(text) || THANKS.test(words(text).join(' '));
}

export const LONGEST_FILLER_S = 3.5;

/** A comma or a long tail after it is the answer itself, or a question. */
const FILLER =
  /\b(let me (check|see|look)|one (moment|second)|just a (moment|second|sec)|hold on(?! to)|bear with me)\b(?! (yes|no|okay|ok|so|we have|you are)\b)( [\w']+){0,6}(,? please)?[.!]*$/i;

/** Whether some speech ends in a promise to look something up, so that more is to come. */
export function isFiller(text: string): boolean {
  return FILLER.test(text.trim());
}

/** Whether some speech opens by asking if anybody is there. */
export function isCheckIn(text: string): boolean {
  const opening = words(text).slice(0, 8).join(' ');
  return /\b(still (there|with me|on the line)|are you there|can you (still )?hear me|anyone there)\b/.test(
    opening,
  );
}

/** Whether some speech opens by saying that the caller was not understood. */
export function isPuzzled(text: string): boolean {
  const opening = words(text).slice(0, 12).join(' ');
  return /\b((didn't|did not|couldn't|could not|don't|do not) (quite )?(catch|get|understand|hear) (that|you|what)|(say|repeat) that again|you (please )?repeat that)\b/.test(
    opening,
  );
}

/** Whether some speech says that the call is being handed on, after which the line may close. */
export function isTransfer(text: string): boolean {
  return /\b(transferr?(ing)?|connect(ing)?|put(ting)?|pass(ing)?|hand(ing)?) you (to|with|through|over|now)\b/i.test(
    text,
  );
}

const MAX_ACKNOWLEDGING_WORDS = 6;
const ACKNOWLEDGEMENT =
  /^(( |^)(m+|m*h+m+|m+h+u?m*|[aou]+h*|u+m+|huh|aha|uhuh|ha|ye(s|ah?|p)|yup|ya|ok(ay)?|(all ?)?right|sure|i see|got it|gotcha|good|great|fine|cool|nice|perfect|exactly|true|wow|of course|sounds good|makes sense|thanks|thank you|sí|vale|claro|oui|ja))+$/;

/** Whether some speech only shows that its speaker is listening. */
export function isAcknowledgement(text: string): boolean {
  const said = words(text);
  return said.length <= MAX_ACKNOWLEDGING_WORDS && ACKNOWLEDGEMENT.test(said.join(' '));
}

/** Whether even a few words mean to stop the other speaker. */
export function isObjection(text: string): boolean {
  return /\b(wait|stop|no|sorry|pardon|hold on|hang on|excuse me|hello|actually)\b/i.test(text);
}

/** Whether some speech is a caller's attempt to wake the other side. */
export function isProbe(text: string): boolean {
  return isCheckIn(text) || /^(hello ?)+$/.test(words(text).join(' '));
}
