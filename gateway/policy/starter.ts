/** In force until an admin writes another. */
export const STARTER_POLICY = `rules:
  - id: everyone
    effect: allow

  - id: risky-servers
    effect: deny
    bands: [risk]
    reason: the server's Safety score is in the risk band

  - id: destructive
    effect: confirm
    risk: [destructive]
    reason: the tool may destroy or overwrite data

  - id: unscored-writes
    effect: confirm
    risk: [write]
    bands: [unscored]
    reason: the tool writes, and the server has no Safety score

  - id: no-sampling
    effect: deny
    methods: [sampling/createMessage]
    reason: a server may use the client's model only once that is granted

  - id: no-url-elicitation
    effect: deny
    elicitation: [url]
    reason: a server may send people to a web page only once that is granted

  - id: no-roots-in-sandboxes
    effect: deny
    methods: [roots/list]
    sandboxed: true
    reason: a sandboxed server has no use for the client's folder names
`;
