// A server for a test, behind a relay that can be cut while an agent goes on using the server itself.

import { once } from 'node:events';
import { connect, createServer, type Server as Listener, type Socket } from 'node:net';
import { freePort, type Child } from './processes';

export interface ServerTask {
  id: string;
  title: string;
  [field: string]: unknown;
}

export class Server {
  #relay?: Listener;
  readonly #sockets = new Set<Socket>();

  private constructor(
    /** The server itself, which cutting does not affect. */
    readonly directUrl: string,
    private readonly port: number,
    private readonly standin?: Child,
    private readonly token?: string,
  ) {}

  static async behindRelay(directUrl: string, standin?: Child, token?: string): Promise<Server> {
    const server = new Server(directUrl, await freePort(), standin, token);
    await server.restore();
    return server;
  }

  /** The address to give the app. */
  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async cut(): Promise<void> {
    const closed = this.#relay && once(this.#relay.close(), 'close');
    this.#relay = undefined;
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  async restore(): Promise<void> {
    const { hostname, port } = new URL(this.directUrl);
    this.#relay ??= createServer({ noDelay: true }, (near) => {
      const far = connect({ host: hostname, port: Number(port), noDelay: true });
      near.pipe(far).pipe(near);
      for (const socket of [near, far]) {
        this.#sockets.add(socket);
        socket.on('close', () => this.#sockets.delete(socket));
        socket.on('error', () => [near, far].forEach((end) => end.destroy()));
      }
    }).listen(this.port, '127.0.0.1');
    if (!this.#relay.listening) await once(this.#relay, 'listening');
  }

  /** Gives the stand-in an order, such as `mode database-down` or `latency 50`. */
  async order(line: string): Promise<void> {
    if (!this.standin) throw new Error('Only the stand-in takes orders');
    this.standin.process.stdin.write(`${line}\n`);
    const answer = await this.standin.line();
    if (!answer.startsWith('ok')) throw new Error(answer);
  }

  /** Calls the API as an agent would. */
  async call<T = ServerTask>(method: string, route: string, body?: object): Promise<T> {
    const headers = {
      'content-type': 'application/json',
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    const reply = await fetch(`${this.directUrl}/api${route}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${route}: ${reply.status} ${await reply.text()}`);
    return (await reply.json()) as T;
  }

  async addProject(name: string): Promise<string> {
    return (await this.call('POST', '/projects', { name })).id;
  }

  addTask(project: string, fields: object): Promise<ServerTask> {
    return this.call('POST', '/tasks', { project_id: project, ...fields });
  }

  task(id: string): Promise<ServerTask> {
    return this.call('GET', `/tasks/${id}?include_archived=true&include_deleted=true`);
  }

  /** Archived and deleted ones included. */
  tasks(project?: string): Promise<ServerTask[]> {
    return this.call(
      'GET',
      `/tasks/all?include_archived=true&include_deleted=true${project ? `&project_id=${project}` : ''}`,
    );
  }
}
