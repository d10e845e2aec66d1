-- CreateTable
CREATE TABLE "replicas" (
    "id" UUID NOT NULL,
    "url" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seen_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "replicas_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "homes" (
    "id" UUID NOT NULL,
    "replica_id" UUID NOT NULL,

    CONSTRAINT "homes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "mcp_sessions" (
    "id" TEXT NOT NULL,
    "terms" TEXT NOT NULL,
    "used_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "mcp_sessions_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "homes_replica_id_idx" ON "homes"("replica_id");

-- CreateIndex
CREATE INDEX "mcp_sessions_used_at_idx" ON "mcp_sessions"("used_at");

-- AddForeignKey
ALTER TABLE "homes" ADD CONSTRAINT "homes_replica_id_fkey" FOREIGN KEY ("replica_id") REFERENCES "replicas"("id") ON DELETE CASCADE ON UPDATE CASCADE;


-- What follows cannot be said in a Prisma schema.

-- Tells every replica which table changed, and by whom, once the change commits. No writer can forget to.
CREATE FUNCTION announce_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('gatehouse', current_setting('application_name') || E'\n' || TG_TABLE_NAME);
  RETURN NULL;
END $$;

-- Also names the row, for tables that are too large to read again at each change.
CREATE FUNCTION announce_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('gatehouse', current_setting('application_name') || E'\n' || TG_TABLE_NAME || ' ' || coalesce(NEW.id, OLD.id));
  RETURN NULL;
END $$;

CREATE TRIGGER announce AFTER INSERT OR DELETE ON replicas FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER UPDATE ON homes
  FOR EACH ROW WHEN (OLD.replica_id <> NEW.replica_id) EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON users FOR EACH ROW EXECUTE FUNCTION announce_row();
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE OF revoked_at, expires_at, servers ON tokens
  FOR EACH ROW EXECUTE FUNCTION announce_row();
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON group_mappings FOR EACH ROW EXECUTE FUNCTION announce_row();
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON secrets FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT ON policy_versions FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE OF spec, enabled, grants, classes, installation ON servers
  FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT ON pins FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON connections FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON curated_entries FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON targets FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON scans FOR EACH ROW EXECUTE FUNCTION announce_change();
