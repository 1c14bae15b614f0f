import { NUMBER_WORDS } from './understand.ts';

/** In the order in which a call is likely to need them, as they are rendered ahead in this order. */
export const PHRASES = {
  greeting: 'Thanks for calling the Olive Tree, how can I help?',
  willBook: 'I would be very happy to find a table for you at the Olive Tree.',
  askDay: 'Which day would you like?',
  noted: 'Thank you very much for letting me know about that.',
  askTime: 'What time suits you?',
  willLookUp: 'I can certainly take care of that booking for you right away.',
  askCode: 'What is your booking code?',
  askParty: 'How many people are coming?',
  askName: 'What name should I put it under?',
  goodbye: 'Thanks for calling, goodbye.',
  stillThere: 'Are you still there?',
  help: 'We serve dinner every evening from five until half past nine.',
  askTask: 'Would you like to book a table, move a booking, or cancel one?',
  willReadBack: 'Let me read all of those details back to you.',
  askConfirm: 'Is that right?',
  saved: 'That has all been taken care of for you now.',
  askMore: 'Is there anything else?',
  found: 'I have found your booking here in our system.',
  offering: 'Let me tell you what we have free around then.',
  taken: 'I am afraid that we have no table free at that time.',
  notCaught: 'I am sorry, but I did not quite catch what you said.',
  willCallBack: 'Of course, a colleague will call you back within the hour.',
  filler: 'Let me check that for you.',
  parking: 'There is free parking behind the restaurant.',
  unchanged: 'No problem, nothing has been changed so far.',
};

export function spokenDay(day: string): string {
  return day === 'tonight' || day === 'tomorrow' ? day : `on ${day}`;
}

export function spokenTime(minutes: number): string {
  const hour = NUMBER_WORDS[Math.floor(minutes / 60) - 12];
  return minutes % 60 === 0 ? `${hour} o'clock` : `${hour} thirty`;
}

export function spokenCode(code: string): string {
  return [...code].join(', ');
}
