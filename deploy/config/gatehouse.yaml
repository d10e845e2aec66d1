# The config file of the Compose stack and the image. Paths in it are the container's.
listen: 0.0.0.0:8787
# Compose publishes the port on the host's loopback only. Before you open it wider, put TLS in front, set
# publicUrl to the https address, and remove this line.
insecureHttp: true
sandbox:
  driver: docker
