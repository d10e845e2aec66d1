# Every replica reads this same file.
listen: 0.0.0.0:8787
# The proxy's address. Once it speaks TLS, make this https and remove insecureHttp.
publicUrl: http://127.0.0.1:8787
insecureHttp: true
# The ranges that Docker gives its networks. Only the proxy has a published port.
trustedProxies: [172.16.0.0/12, 192.168.0.0/16]
sandbox:
  driver: docker
# No starter server: its folder would be a different one on each replica.
servers: {}
