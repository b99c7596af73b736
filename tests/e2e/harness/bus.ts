// The private session bus: the tray menu and notifications, as a panel would see them.

import dbus from '@particle/dbus-next';
import { until } from './processes';

const MENU = 'com.canonical.dbusmenu';
const WATCHER = 'org.kde.StatusNotifierWatcher';

type Properties = Record<string, dbus.Variant | undefined>;
type MenuNode = [id: number, properties: Properties, children: dbus.Variant<MenuNode>[]];

export class Bus {
  readonly #bus: dbus.MessageBus;

  constructor(busAddress: string) {
    this.#bus = dbus.sessionBus({ busAddress });
    this.#bus.on('error', () => {
      // The daemon is ended under it when a test is over.
    });
  }

  async call<T>(
    destination: string,
    path: string,
    method: string,
    signature = '',
    body: unknown[] = [],
  ): Promise<T> {
    const dot = method.lastIndexOf('.');
    const message = {
      destination,
      path,
      interface: method.slice(0, dot),
      member: method.slice(dot + 1),
      signature,
      body,
    };
    return (await this.#bus.call(new dbus.Message(message)))!.body as T;
  }

  async names(): Promise<string[]> {
    const [names] = await this.call<[string[]]>(
      'org.freedesktop.DBus',
      '/',
      'org.freedesktop.DBus.ListNames',
    );
    return names;
  }

  async waitFor(name: string): Promise<void> {
    await until(`${name} on the bus`, async () => (await this.names()).includes(name));
  }

  /** Answers as a panel with a tray does. */
  async hostTray(): Promise<void> {
    this.#bus.addMethodHandler((message: dbus.Message) => {
      if (message.path !== '/StatusNotifierWatcher') return false;
      const yes = new dbus.Variant('b', true);
      if (message.member === 'Get') this.#bus.send(dbus.Message.newMethodReturn(message, 'v', [yes]));
      else if (message.member === 'GetAll') {
        this.#bus.send(
          dbus.Message.newMethodReturn(message, 'a{sv}', [{ IsStatusNotifierHostRegistered: yes }]),
        );
      } else this.#bus.send(dbus.Message.newMethodReturn(message, '', []));
      return true;
    });
    await this.#bus.requestName(WATCHER, 0);
  }

  /** Every notification that the daemon has shown, oldest first, as "summary: body". */
  async notifications(): Promise<string[]> {
    const dunst = <T>(member: string) =>
      this.call<T>(
        'org.freedesktop.Notifications',
        '/org/freedesktop/Notifications',
        `org.dunstproject.cmd0.${member}`,
      );
    await dunst('NotificationCloseAll');
    const [history] = await dunst<[Properties[]]>('NotificationListHistory');
    history.sort((a, b) => Number(a.id?.value) - Number(b.id?.value));
    return history.map((shown) => `${String(shown.summary?.value)}: ${String(shown.body?.value)}`);
  }

  close(): void {
    this.#bus.disconnect();
  }
}

/** The tray item of whichever Clawtray is running on the bus. */
export class Tray {
  constructor(private readonly bus: Bus) {}

  async isThere(): Promise<boolean> {
    return (await this.#find()) !== undefined;
  }

  /** The app's process id. */
  async pid(): Promise<number> {
    return Number((await this.#name()).split('-')[1]);
  }

  /** The menu's labels, from the status line down. */
  async labels(): Promise<string[]> {
    return (await this.#items()).map((item) => item.label);
  }

  async status(): Promise<string | undefined> {
    return (await this.labels())[0];
  }

  /** The icon's pixels, to compare with those of another state. */
  async icon(): Promise<string> {
    const get = 'org.freedesktop.DBus.Properties.Get';
    const [pixmaps] = await this.bus.call<[dbus.Variant<[number, number, Buffer][]>]>(
      await this.#name(),
      '/StatusNotifierItem',
      get,
      'ss',
      ['org.kde.StatusNotifierItem', 'IconPixmap'],
    );
    return pixmaps.value[0]![2].toString('base64');
  }

  async click(label: string): Promise<void> {
    await until(`"${label}" in the tray menu`, async () => {
      const item = (await this.#items()).find((item) => item.label === label);
      if (!item) return false;
      const event = [item.id, 'clicked', new dbus.Variant('i', 0), 0];
      // The app may be gone before it can answer.
      const sent = this.bus.call(await this.#name(), '/MenuBar', `${MENU}.Event`, 'isvu', event);
      await (label === 'Quit' ? sent.catch(() => undefined) : sent);
      return true;
    });
  }

  /** Quits from the menu, and waits for the app to go. */
  async quit(): Promise<void> {
    await this.click('Quit');
    await until('the app to quit', async () => !(await this.isThere()));
  }

  async #find(): Promise<string | undefined> {
    return (await this.bus.names()).find((name) => name.startsWith('org.kde.StatusNotifierItem-'));
  }

  #name(): Promise<string> {
    return until('the tray icon', () => this.#find());
  }

  async #items(): Promise<{ id: number; label: string }[]> {
    const layout = await this.bus.call<[number, MenuNode]>(
      await this.#name(),
      '/MenuBar',
      `${MENU}.GetLayout`,
      'iias',
      [0, -1, []],
    );
    const items = layout[1][2].map(({ value: [id, properties] }) => ({
      id,
      label: properties.label?.value as string,
    }));
    return items.filter((item) => item.label);
  }
}
