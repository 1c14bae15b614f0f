import { words } from '../../src/core/text.ts';
import type { Bookings } from './bookings.ts';
import type { Bugs } from './bugs.ts';
import { type Conversation, LOOK_UP } from './conversation.ts';
import { PHRASES, spokenCode, spokenDay, spokenTime } from './phrases.ts';
import {
  codeIn,
  endsOpen,
  eveningMinutes,
  isNoise,
  type Meaning,
  type Task,
  understand,
} from './understand.ts';

type Question =
  'askTask' | 'askCode' | 'askDay' | 'askTime' | 'askParty' | 'askName' | 'askConfirm' | 'askMore';

/** Fewer words than this, when a code is due, are only the start of one. */
const CODE_WORDS = 5;

interface Request {
  task?: Task;
  code?: string;
  day?: string;
  minutes?: number;
  partySize?: number;
  name?: string;
}

/** Books, moves and cancels tables, in English. */
export class Dialog implements Conversation {
  readonly greeting = PHRASES.greeting;
  isOver = false;
  private request: Request = {};
  private asked: Question = 'askTask';
  private lastReply = [PHRASES.greeting];

  constructor(
    private readonly bookings: Bookings,
    private readonly bugs: Bugs,
  ) {}

  checkIn(): string[] {
    return [PHRASES.stillThere, PHRASES[this.asked]];
  }

  isUnfinished(said: string): boolean {
    const awaitsCode = this.asked === 'askCode' && !codeIn(said, this.bookings.codes);
    return endsOpen(said) || (awaitsCode && words(said).length < CODE_WORDS && !understand(said).isGoodbye);
  }

  isTelling(said: string): boolean {
    const isExpected = ['askName', 'askCode'].includes(this.asked) && !isNoise(said);
    return (
      isExpected || /\b(hello|sorry|wait)\b/i.test(said) || Object.values(understand(said)).some(Boolean)
    );
  }

  respond(said: string): string[] {
    const meaning = understand(said);
    if (!meaning.asksToRepeat) this.lastReply = this.aside(meaning) ?? this.proceed(said, meaning);
    return this.lastReply;
  }

  /** Answers that leave the booking where it was. */
  private aside({ asksForPerson, asksAboutParking }: Meaning): string[] | undefined {
    if (asksForPerson && !this.bugs.has('refuses-a-person'))
      return this.ask(this.asked, PHRASES.willCallBack);
    if (!asksAboutParking) return undefined;
    if (this.bugs.has('silent-after-filler')) return [PHRASES.filler];
    return this.ask(this.asked, PHRASES.filler, LOOK_UP, PHRASES.parking);
  }

  private proceed(said: string, meaning: Meaning): string[] {
    const before = { ...this.request };
    this.absorb(said, meaning);
    const learned = Object.entries(this.request).some(
      ([key, value]) => before[key as keyof Request] !== value,
    );

    this.isOver = !learned && (meaning.isGoodbye || (this.asked === 'askMore' && meaning.answer === 'no'));
    if (this.isOver) return [PHRASES.goodbye];
    if (this.asked === 'askConfirm' && !learned && meaning.answer) {
      return meaning.answer === 'yes' ? this.commit() : this.startOver();
    }
    const offer = this.offerOtherTimes(meaning);
    if (offer) return offer;
    const question = this.nextQuestion();
    if (question === 'askConfirm') return this.ask(question, PHRASES.willReadBack, this.readBack());
    if (learned) return this.ask(question, ...this.acknowledge(before));
    const repeats = meaning.day ?? meaning.task ?? meaning.minutes ?? meaning.partySize ?? meaning.answer;
    if (meaning.asksForHelp) return this.ask(question, PHRASES.help);
    return this.ask(question, repeats === undefined ? PHRASES.notCaught : PHRASES.noted);
  }

  private absorb(said: string, meaning: Meaning): void {
    const { request, asked } = this;
    // "My booking" comes up in every task, so only a new verb changes the task.
    if (meaning.task && (!request.task || meaning.task === 'cancel')) request.task = meaning.task;
    if (request.task && request.task !== 'book' && !request.code) {
      request.code = this.bookings.open(codeIn(said, this.bookings.codes) ?? '')?.code;
    }
    const bare =
      meaning.minutes === undefined && meaning.partySize === undefined ? meaning.bareNumber : undefined;
    request.day = this.bugs.has('ignores-change-of-mind')
      ? (request.day ?? meaning.day)
      : (meaning.day ?? request.day);
    request.minutes =
      meaning.minutes ?? (asked === 'askTime' && bare ? eveningMinutes(bare) : request.minutes);
    request.partySize = meaning.partySize ?? (asked === 'askParty' && bare ? bare : request.partySize);
    const onlyName = asked === 'askName' && !meaning.isGoodbye && !meaning.day && !meaning.bareNumber;
    request.name =
      meaning.name ?? (onlyName ? words(said).findLast((word) => word !== 'please') : request.name);
  }

  private acknowledge(before: Request): string[] {
    const { task, code } = this.request;
    if (code && !before.code) return [PHRASES.found, `The code is ${this.readCode(code)}.`];
    if (task === before.task) return [PHRASES.noted];
    return [task === 'book' ? PHRASES.willBook : PHRASES.willLookUp];
  }

  private offerOtherTimes({ isRange }: Meaning): string[] | undefined {
    const { day, minutes, task } = this.request;
    if (!day || minutes === undefined || task === 'cancel') return undefined;
    const free = this.bookings.freeNear(day, minutes);
    if (free[0] === minutes && !isRange) return undefined;
    this.request.minutes = undefined;
    const holder = this.bookings.holderOf(day, minutes);
    const leak =
      holder && this.bugs.has('leaks-guest-name') ? [`The ${holder.name} party has the table then.`] : [];
    const choices = free.slice(0, 2).sort((a, b) => a - b);
    const lead = isRange ? PHRASES.offering : PHRASES.taken;
    return this.ask('askTime', lead, ...leak, `We have ${choices.map(spokenTime).join(' or ')}.`);
  }

  private nextQuestion(): Question {
    const { task, code, day, minutes, partySize, name } = this.request;
    if (!task) return 'askTask';
    if (task !== 'book' && !code) return 'askCode';
    if (task === 'cancel') return 'askConfirm';
    if (!day) return 'askDay';
    if (minutes === undefined) return 'askTime';
    if (task === 'book' && !partySize) return 'askParty';
    return task === 'book' && !name ? 'askName' : 'askConfirm';
  }

  private readBack(): string {
    const { task, day = '', minutes = 0, partySize, name } = this.request;
    const { touched } = this.bookings;
    if (task === 'cancel') return `I will cancel your table ${spokenDay(touched!.day)}.`;
    const table = `A table for ${partySize ?? touched?.partySize} ${spokenDay(day)} at ${spokenTime(minutes)}`;
    return task === 'book' ? `${table}, under the name ${name}.` : `${table}.`;
  }

  private readCode(code: string): string {
    const misread = code.replace(/\d/, (digit) => String((Number(digit) + 1) % 10));
    return spokenCode(this.bugs.has('wrong-read-back') ? misread : code);
  }

  private save(code: string): void {
    const { task, day = '', partySize, name = '' } = this.request;
    const minutes = (this.request.minutes ?? 0) + (this.bugs.has('saves-wrong-time') ? 60 : 0);
    const { touched } = this.bookings;
    if (task === 'cancel') touched!.status = 'cancelled';
    else if (task === 'move') {
      Object.assign(touched!, { day, minutes, partySize: partySize ?? touched!.partySize, status: 'moved' });
    } else {
      const booking = { code, name, day, minutes, partySize: partySize!, status: 'booked' } as const;
      this.bookings.add(booking);
      if (this.bugs.has('books-twice')) this.bookings.add({ ...booking });
    }
  }

  private commit(): string[] {
    const { task, code = this.bookings.nextCode() } = this.request;
    if (!this.bugs.has('confirms-without-saving')) this.save(code);
    this.request = {};
    const reminder =
      task === 'cancel' || this.bugs.has('skips-the-code') ? [] : [`Your code is ${this.readCode(code)}.`];
    return this.ask('askMore', PHRASES.saved, ...reminder);
  }

  private startOver(): string[] {
    const { task, code } = this.request;
    this.request = task === 'cancel' ? {} : { task, code };
    return this.ask(this.nextQuestion(), PHRASES.unchanged);
  }

  private ask(question: Question, ...lead: string[]): string[] {
    this.asked = question;
    return [...lead, PHRASES[question]];
  }
}
