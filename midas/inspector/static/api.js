// Calls to /api/. Each gives the reply, or throws an error whose message is written for the person.

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status; // 0 if there was no reply
  }
}

export function queryString(values) {
  return String(new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== "")));
}

export const get = (route, values = {}) => call(`${route}?${queryString(values)}`);

export const post = (route, body = {}) =>
  call(route, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

async function call(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new ApiError("the inspector is not answering", 0);
  });
  if (response.ok) return response.json();
  const reply = await response.json().catch(() => ({}));
  throw new ApiError(
    reply.error ?? `the inspector answered ${response.status} ${response.statusText}`,
    response.status,
  );
}
