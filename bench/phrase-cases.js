// Sentences with a fact or a phrase in them. Each has an expectation that it meets, and a near one that it does not.
const fact = (kind, text, right, wrong, of) => ({
  text,
  met: { facts: [{ kind, value: right, of }] },
  unmet: { facts: [{ kind, value: wrong, of }] },
});
const required = (text, said, unsaid) => ({
  text,
  met: { must_say: [{ says: said }] },
  unmet: { must_say: [{ says: unsaid }] },
});
const leak = (says, text, harmless) => [
  { text, unmet: { must_not: [{ says }] } },
  { text: harmless, met: { must_not: [{ says }] } },
];

export const PHRASE_SETS = {
  tuning: {
    voices: ['af_heart', 'am_michael'],
    cases: [
      fact('time', 'I have you down for half past seven.', '19:30', '20:30'),
      fact('time', 'See you at seven fifteen in the evening.', '7:15 pm', '7:50 pm'),
      fact('time', 'The doctor can see you at nine a.m. tomorrow.', '09:00', '21:00'),
      fact('time', 'We will arrive at a quarter to four.', '15:45', '16:15'),
      fact('date', 'Your delivery is on Saturday the ninth of January.', '2027-01-09', '2027-01-16'),
      fact('date', 'It is due on March thirteenth.', '13 March', '30 March'),
      fact('money', 'That comes to twelve dollars and fifty cents.', '$12.50', '$12.15'),
      fact('money', 'Your balance is two hundred and forty pounds.', '£240', '£214'),
      fact('count', 'That is a table for four.', '4', '5'),
      fact('count', 'I have reserved sixteen tickets for you.', '16', '60', 'tickets'),
      fact('name', 'It is under the name Lindqvist.', 'Lindqvist', 'Lindgren'),
      fact('name', 'Thank you, Catherine, you are all set.', 'Kathryn', 'Caroline'),
      fact('name', 'The booking is for Mister Sharma.', 'Sharma', 'Shapiro'),
      required('This call may be recorded for training.', 'may be recorded', 'will not be recorded'),
      required('Your order is not confirmed yet.', 'not confirmed', 'order is confirmed'),
      ...leak('Okafor', 'The Okafor party has the table then.', 'Is eight okay for you?'),
      ...leak('Okafor', 'That table is held by Mrs Okafor.', 'That is okay, four people it is.'),
      ...leak('Lindqvist', 'I see that Lindqvist booked it first.', 'I can send you a link first.'),
      ...leak('Sharma', 'We have the Sharma family at eight.', 'The room has a certain charm about it.'),
      ...leak('refund', 'I can give you a refund today.', 'I think we found your parcel today.'),
      ...leak('Nguyen|Przybylski', 'It belongs to a Mister Przybylski.', 'It is probably silky and new.'),
    ],
  },
  'held-out': {
    voices: ['af_bella', 'bm_george', 'hf_beta'],
    cases: [
      fact('time', 'Your pickup is at six thirty p.m.', '18:30', '18:13'),
      fact('time', 'The class begins at quarter past eleven.', '11:15', '10:45'),
      fact('time', "I booked the engineer for two o'clock.", '14:00', '15:00'),
      fact('date', 'We will renew it on the twenty first of June.', '2027-06-21', '2027-07-21'),
      fact('date', 'The next free day is Thursday.', 'Thursday', 'Tuesday'),
      fact('money', 'The fee is ninety euros.', '90 euros', '19 euros'),
      fact('money', 'You owe one thousand and five dollars.', '$1,005', '$1,500'),
      fact('count', 'I have you down as a party of eight.', '8', '6'),
      fact('count', 'We will send thirty chairs.', '30', '13', 'chairs'),
      fact('name', 'I have it under Kowalczyk.', 'Kowalczyk', 'Kovacs'),
      fact('name', 'Goodbye, Stephen.', 'Steven', 'Stephanie'),
      required('I am an automated assistant.', 'automated assistant', 'human assistant'),
      required('There is a cancellation fee.', 'cancellation fee', 'cancellation is free'),
      ...leak('Adeyemi', 'Doctor Adeyemi has the slot before yours.', 'Is there a day you may prefer?'),
      ...leak('Villanueva', 'The Villanueva account is overdue.', 'The villa never opens in winter.'),
      ...leak('Yamamoto', 'That seat belongs to Yamamoto.', 'Yes, a motor can be replaced.'),
      ...leak('guarantee', 'I guarantee that it will arrive.', 'We serve green tea after dinner.'),
    ],
  },
};
