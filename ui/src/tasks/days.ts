// Calendar days, written YYYY-MM-DD. They are counted in UTC, where every day is as long as the next.

const DAY_MS = 86_400_000;
/** Within half a year of today, a date needs no year. */
const PLAIN_WITHIN_DAYS = 180;

export const dayNumber = (day: string) => Date.parse(day) / DAY_MS;
export const dayAt = (number: number) => new Date(number * DAY_MS).toISOString().slice(0, 10);
export const addDays = (day: string, days: number) => dayAt(dayNumber(day) + days);
/** Monday is 0. */
export const weekday = (day: string) => (new Date(day).getUTCDay() + 6) % 7;

export function dayFormat(options: Intl.DateTimeFormatOptions): (day: string) => string {
  // Making a formatter takes milliseconds, so it waits for its first use.
  let format: Intl.DateTimeFormat | undefined;
  return (day) =>
    (format ??= new Intl.DateTimeFormat(undefined, { ...options, timeZone: 'UTC' })).format(Date.parse(day));
}

const nameOfDay = dayFormat({ weekday: 'short' });
const withoutYear = dayFormat({ month: 'short', day: 'numeric' });
const withYear = dayFormat({ month: 'short', day: 'numeric', year: 'numeric' });
export const fullDay = dayFormat({ weekday: 'short', month: 'short', day: 'numeric' });
export const longDay = dayFormat({ weekday: 'long', month: 'short', day: 'numeric' });
export const monthAndYear = dayFormat({ month: 'long', year: 'numeric' });

export function shortDay(day: string, today: string): string {
  const ahead = dayNumber(day) - dayNumber(today);
  const near = ['Yesterday', 'Today', 'Tomorrow'][ahead + 1];
  if (near) return near;
  if (ahead > 0 && ahead < 7) return nameOfDay(day);
  return Math.abs(ahead) < PLAIN_WITHIN_DAYS ? withoutYear(day) : withYear(day);
}
