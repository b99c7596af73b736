// A desktop of the test's own: display, window manager, session bus, notification daemon and home folder.

import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import dbus from '@particle/dbus-next';
import { Bus, Tray } from './bus';
import { Child, freePort, program, until } from './processes';
import { Server } from './server';
import { Window } from './window';

export interface DesktopOptions {
  /** Whether a panel shows tray icons. The default is yes. */
  trayHost?: boolean;
  /** Starts an unlocked keyring. By default there is none. */
  keyring?: boolean;
}

export interface ServerOptions {
  sample?: boolean;
  generate?: number;
  flavour?: 'old' | 'current' | 'later';
  token?: string;
  /** Servers with the same seed have the same project ids. */
  seed?: number;
  timeZone?: string;
}

const KEYRING_PASSWORD = 'a password for tests';

// It names no service folder, so the bus starts nothing by itself: no keyring, portal or accessibility bus.
const busConfig = (
  socket: string,
): string => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`;

export class Desktop {
  readonly env: NodeJS.ProcessEnv;
  readonly dataDir: string;
  bus!: Bus;
  tray!: Tray;
  readonly #children: Child[] = [];
  readonly #servers: Server[] = [];

  private constructor(readonly home: string) {
    this.dataDir = path.join(home, 'data');
    const folders = { HOME: home, XDG_RUNTIME_DIR: path.join(home, 'run'), CLAWTRAY_DATA_DIR: this.dataDir };
    this.env = { PATH: process.env.PATH, LANG: 'C.UTF-8', NO_AT_BRIDGE: '1', GTK_A11Y: 'none', ...folders };
  }

  /** Has WebKit paint through OpenGL, as it does with a GPU. WebDriver takes screenshots only then. */
  useOpenGl(isOn = true): void {
    this.env.WEBKIT_DISABLE_DMABUF_RENDERER = isOn ? '0' : undefined;
  }

  static async start({ trayHost = true, keyring = false }: DesktopOptions = {}): Promise<Desktop> {
    const desktop = new Desktop(await mkdtemp(path.join(tmpdir(), 'clawtray-')));
    const { home, env } = desktop;
    await mkdir(path.join(home, 'run'), { mode: 0o700 });
    await writeFile(path.join(home, 'bus.xml'), busConfig(path.join(home, 'run/bus')));
    await writeFile(
      path.join(home, 'dunstrc'),
      '[global]\nmarkup = full\nhistory_length = 0\nstack_duplicates = false\n',
    );

    const display = desktop.spawn(
      'Xvfb',
      '-displayfd',
      '1',
      '-screen',
      '0',
      '1440x960x24',
      '-nolisten',
      'tcp',
      '-noreset',
      '-fbdir',
      home,
    );
    const bus = desktop.spawn('dbus-daemon', `--config-file=${home}/bus.xml`, '--nofork', '--print-address');
    env.DISPLAY = `:${await display.line()}`;
    env.DBUS_SESSION_BUS_ADDRESS = await bus.line();
    desktop.bus = new Bus(env.DBUS_SESSION_BUS_ADDRESS);
    desktop.tray = new Tray(desktop.bus);
    desktop.spawn('openbox');
    desktop.spawn('dunst', '-config', path.join(home, 'dunstrc'));
    await desktop.bus.waitFor('org.freedesktop.Notifications');
    await until('the window manager', () => desktop.run('xdotool', 'get_num_desktops'));
    if (trayHost) await desktop.bus.hostTray();
    if (keyring) await desktop.unlockKeyring();
    return desktop;
  }

  /** Starts a program that is ended with the desktop. */
  spawn(command: string, ...args: string[]): Child {
    return this.#spawnWith({}, command, args);
  }

  /** Runs a program to its end, and gives its output. It throws unless the exit status is 0. */
  async run(command: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(command, args, { env: this.env, maxBuffer: Infinity })).stdout;
  }

  /** Starts a keyring daemon on the desktop's keyring, unlocked. */
  async unlockKeyring(): Promise<Child> {
    const daemon = this.spawn('gnome-keyring-daemon', '--foreground', '--unlock', '--components=secrets');
    daemon.process.stdin.end(KEYRING_PASSWORD);
    await this.bus.waitFor('org.freedesktop.secrets');
    return daemon;
  }

  /** Unlocks the running keyring daemon, as the user does by typing its password. */
  async answerKeyringDialog(): Promise<void> {
    const call = <T>(method: string, signature: string, body: unknown[]) =>
      this.bus.call<T>('org.freedesktop.secrets', '/org/freedesktop/secrets', method, signature, body);
    const [, session] = await call<[unknown, string]>('org.freedesktop.Secret.Service.OpenSession', 'sv', [
      'plain',
      new dbus.Variant('s', ''),
    ]);
    const secret = [session, Buffer.alloc(0), Buffer.from(KEYRING_PASSWORD), 'text/plain'];
    const unlock = 'org.gnome.keyring.InternalUnsupportedGuiltRiddenInterface.UnlockWithMasterPassword';
    await call(unlock, 'o(oayays)', ['/org/freedesktop/secrets/collection/login', secret]);
  }

  /** Starts a stand-in server. */
  async server({ sample, generate, flavour, token, seed, timeZone }: ServerOptions = {}): Promise<Server> {
    const valued = Object.entries({ generate, flavour, seed, 'time-zone': timeZone }).filter(
      ([, value]) => value !== undefined,
    );
    const args = [...valued.map(([flag, value]) => `--${flag}=${value}`), ...(sample ? ['--sample'] : [])];
    const standin = this.#spawnWith({ STANDIN_TOKEN: token }, program('clawtray-standin'), args);
    return this.#keep(await Server.behindRelay(await standin.line(), standin, token));
  }

  /** The real server that `CLAWTRAY_CONTRACT_URL` names, and otherwise an empty stand-in. */
  async anyServer(): Promise<Server> {
    const url = process.env.CLAWTRAY_CONTRACT_URL;
    return url ? this.#keep(await Server.behindRelay(url)) : this.server();
  }

  /** Runs `clawtray-cli --json`. */
  async cli<T = { id: string; [field: string]: unknown }>(...args: string[]): Promise<T> {
    return JSON.parse(await this.run(program('clawtray-cli'), '--json', ...args)) as T;
  }

  /** Starts the app as a user would, with no WebDriver. */
  launch(...args: string[]): Child {
    return this.spawn(program('clawtray'), ...args);
  }

  /** Starts the app under WebDriver. No other instance may be running. */
  openWindow(...args: string[]): Promise<Window> {
    return this.drive('clawtray', ...args);
  }

  /** Starts any built Tauri program under WebDriver. */
  async drive(name: string, ...args: string[]): Promise<Window> {
    const port = await freePort();
    this.#spawnWith({ TAURI_WEBVIEW_AUTOMATION: 'true' }, 'WebKitWebDriver', [`--port=${port}`]);
    return Window.open(`http://127.0.0.1:${port}`, program(name), args);
  }

  /** The X ids of the windows with this title that are on screen. */
  async windowsTitled(title: string): Promise<string[]> {
    const found = await this.run('xdotool', 'search', '--onlyvisible', '--name', `^${title}$`).catch(
      () => '',
    );
    return found.split('\n').filter(Boolean);
  }

  /**
   * Closes a window with `key`, by default as its title bar's button does, and gives its X id. A new window
   * may miss the first keys. Each gets time to act, since one too many would go to the window behind.
   */
  async closeWindow(title: string, key = 'alt+F4'): Promise<string> {
    const id = await until('the window', async () => (await this.windowsTitled(title))[0]);
    const isGone = async (): Promise<boolean> => (await this.windowsTitled(title)).length === 0;
    await until('the window to close', async () => {
      if (await isGone()) return true;
      await this.run('xdotool', 'windowactivate', id, 'key', key);
      return until('the window to close', isGone, 3_000);
    });
    return id;
  }

  notifications(): Promise<string[]> {
    return this.bus.notifications();
  }

  async stop(): Promise<void> {
    this.bus.close();
    await Promise.all(this.#servers.map((server) => server.cut()));
    for (const child of this.#children.reverse()) {
      // Given the chance, the display removes its lock file.
      await child.kill(child.process.spawnfile === 'Xvfb' ? 'SIGTERM' : 'SIGKILL');
    }
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  #spawnWith(env: NodeJS.ProcessEnv, command: string, args: string[]): Child {
    const child = new Child(command, args, { ...this.env, ...env });
    this.#children.push(child);
    return child;
  }

  #keep(server: Server): Server {
    this.#servers.push(server);
    return server;
  }
}
