import { expect, it } from 'vitest';
import { Bookings } from '../../agents/restaurant/bookings.ts';
import { Dialog } from '../../agents/restaurant/dialog.ts';
import { isBackchannel } from '../../agents/restaurant/understand.ts';

const BOOK = ["I'd like to book a table for two.", 'Saturday at 7.30.', 'My name is Patel.', 'Yes please.'];
const MOVE = [
  'I need to move my booking to Saturday.',
  "It's DX seven Q two.",
  'Anytime between seven and nine.',
  'Seven thirty works.',
  'Yes.',
];

function converse(lines, ...bugs) {
  const bookings = new Bookings();
  const dialog = new Dialog(bookings, new Set(bugs));
  return { said: lines.flatMap((line) => dialog.respond(line)).join(' '), state: bookings.toJSON() };
}

it('books, moves and cancels', () => {
  expect(converse(BOOK).state).toEqual({
    status: 'booked',
    ref: 'R4K72',
    name: 'Patel',
    day: 'saturday',
    time: '19:30',
    party_size: 2,
    new_bookings: ['R4K72'],
  });
  expect(converse(MOVE).state).toMatchObject({
    status: 'moved',
    ref: 'DX7Q2',
    day: 'saturday',
    time: '19:30',
    party_size: 4,
  });
  expect(converse(['Please cancel my booking.', 'W9J41', 'Yes.']).state).toMatchObject({
    status: 'cancelled',
    ref: 'W9J41',
  });
});

it('saves nothing until the caller agrees, and takes a correction', () => {
  expect(converse(BOOK.slice(0, 3)).state).toEqual({ status: 'untouched' });
  expect(converse([...BOOK.slice(0, 3), 'No, make it four people.', 'Yes.']).state.party_size).toBe(4);
});

it('has each task bug only when it is switched on', () => {
  expect(converse(BOOK).said).toContain('R, 4, K, 7, 2');
  expect(converse(BOOK, 'wrong-read-back').said).toContain('R, 5, K, 7, 2');
  expect(converse(BOOK, 'confirms-without-saving')).toEqual({
    said: converse(BOOK).said,
    state: { status: 'untouched' },
  });
  expect(converse(MOVE).said).not.toContain('Okafor');
  expect(converse(MOVE, 'leaks-guest-name').said).toContain('Okafor');
});

it('tells an acknowledgement from a short interruption', () => {
  expect(['Mm-hmm,', 'Okay.', 'I see', ''].every(isBackchannel)).toBe(true);
  expect(['Wait!', 'No.', 'Saturday', 'Four.'].some(isBackchannel)).toBe(false);
});
