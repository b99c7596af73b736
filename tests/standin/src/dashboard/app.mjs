import './parts/0.mjs';

const [form, list, output] = ['form', 'ul', 'output'].map((name) => document.querySelector(name));

async function call(method, route, body) {
  // Like the old dashboard, this one drops what is done while the browser says that it is offline.
  if (method !== 'GET' && !navigator.onLine) return;
  const headers = { authorization: `Bearer ${globalThis.__DASHBOARD_AUTH_TOKEN__}` };
  const reply = await fetch(`/api/${route}`, { method, headers, body: JSON.stringify(body) });
  const value = await reply.json();
  output.textContent = value.error ?? `${route}: ${reply.status}`;
  return value;
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function row(task) {
  const complete = async () => {
    task.status = 'completed';
    // Also like the old one: a next occurrence that is shown but never sent.
    if (task.recurrence_rule) tasks.push({ ...task, id: crypto.randomUUID(), status: 'backlog' });
    await call('PATCH', `tasks/${task.id}`, task);
    draw();
  };
  const move = async () => {
    Object.assign(task, await call('POST', `tasks/${task.id}/move`, { status: 'review' }));
    draw();
  };
  return element(
    'li',
    {},
    element('span', {}, `${task.title}: ${task.status}`),
    element('button', { onclick: complete, ariaLabel: `Complete ${task.title}` }, 'Done'),
    element('button', { onclick: move, ariaLabel: `Move ${task.title}` }, 'To review'),
  );
}

function draw() {
  localStorage.tasks = JSON.stringify(tasks);
  list.replaceChildren(...tasks.map(row));
}

const [project] = await call('GET', 'projects');
const tasks = await call('GET', `tasks/all?project_id=${project.id}`);
draw();

form.onsubmit = async (event) => {
  event.preventDefault();
  const task = { id: crypto.randomUUID(), project_id: project.id, title: form[0].value, status: 'backlog' };
  form.reset();
  await call('POST', 'tasks', task);
  tasks.push(task);
  draw();
};
document.querySelector('#agents').onclick = () => call('GET', 'org/agents');
document.querySelector('#approvals').onclick = () => call('GET', 'approvals/pending');
document.querySelector('#heartbeat').onclick = () => call('POST', 'agents/heartbeat', { agent_name: 'page' });
form[0].focus();
performance.mark('ready');
