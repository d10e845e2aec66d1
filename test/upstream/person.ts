/** A user with an api token of their own, and the cookies that their browser would keep. */
export async function personAt(gateway, provider, name, roles = []) {
  const token = await gateway.token(name, { kind: 'api', roles });
  const person = {
    cookie: '',
    send: (method, path, headers = {}) =>
      fetch(`${gateway.url}/api/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${token}`, ...headers },
      }),
    cli: (...args) => gateway.cli(args, { env: { GATEHOUSE_TOKEN: token } }),
    async connection(server) {
      return (await (await person.send('GET', '/connections')).json()).find((each) => each.server === server);
    },
    /** Returns the provider's page. */
    async begin(server) {
      const response = await person.send('POST', `/connections/${server}`);
      if (!response.ok) throw new Error((await response.json()).error.message);
      [person.cookie] = response.headers.get('set-cookie').split(';');
      return (await response.json()).url;
    },
    comeBack: (url) => fetch(url, { headers: { cookie: person.cookie }, redirect: 'manual' }),
    async connect(server, account = `${name}-account`) {
      const response = await person.comeBack(await provider.signIn(await person.begin(server), account));
      if (response.status !== 303) throw new Error(await response.text());
    },
  };
  return person;
}
