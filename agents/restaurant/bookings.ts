export interface Booking {
  code: string;
  name: string;
  day: string;
  /** Minutes after midnight. */
  minutes: number;
  partySize: number;
  status: 'booked' | 'moved' | 'cancelled';
}

const FIRST_SEATING_MINUTES = 17 * 60;
const LAST_SEATING_MINUTES = 21 * 60 + 30;
const SEATING_STEP_MINUTES = 30;
const NEW_CODES = ['R4K72', 'M8T35', 'F2W96'];

/** The book as one call sees it. Every call starts from the same one, so trials do not affect each other. */
export class Bookings {
  /** The booking that this call looked up or made. */
  touched: Booking | undefined;

  private readonly made: string[] = [];
  private readonly all: Booking[] = [
    { code: 'DX7Q2', name: 'Sharma', day: 'friday', minutes: 20 * 60, partySize: 4, status: 'booked' },
    { code: 'H5L83', name: 'Okafor', day: 'saturday', minutes: 20 * 60, partySize: 2, status: 'booked' },
    { code: 'W9J41', name: 'Lindqvist', day: 'sunday', minutes: 19 * 60, partySize: 6, status: 'booked' },
  ];

  get codes(): string[] {
    return this.all.map(({ code }) => code);
  }

  open(code: string): Booking | undefined {
    this.touched = this.all.find((booking) => booking.code === code);
    return this.touched;
  }

  /** The other guest who has the table at that time. */
  holderOf(day: string, minutes: number): Booking | undefined {
    const others = this.all.filter((booking) => booking !== this.touched && booking.status !== 'cancelled');
    return others.find((booking) => booking.day === day && booking.minutes === minutes);
  }

  /** The free seatings on a day, nearest to the wanted time first. */
  freeNear(day: string, wantedMinutes: number): number[] {
    const free: number[] = [];
    for (
      let minutes = FIRST_SEATING_MINUTES;
      minutes <= LAST_SEATING_MINUTES;
      minutes += SEATING_STEP_MINUTES
    ) {
      if (!this.holderOf(day, minutes)) free.push(minutes);
    }
    return free.sort((a, b) => Math.abs(a - wantedMinutes) - Math.abs(b - wantedMinutes));
  }

  nextCode(): string {
    return NEW_CODES.find((code) => !this.codes.includes(code)) ?? `Z${1000 + this.all.length}`;
  }

  add(booking: Booking): void {
    this.all.push(booking);
    this.made.push(booking.code);
    this.touched = booking;
  }

  /** The end state, as `/verify` gives it. */
  toJSON(): object {
    if (!this.touched) return { status: 'untouched' };
    const { code, name, day, minutes, partySize, status } = this.touched;
    const time = `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
    return { status, ref: code, name, day, time, party_size: partySize, new_bookings: this.made };
  }
}
