-- CreateTable
CREATE TABLE "settings" (
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "settings_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "users" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "groups" TEXT[],
    "roles" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tokens" (
    "id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3),
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "tokens_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "secrets" (
    "name" TEXT NOT NULL,
    "ciphertext" BYTEA NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "secrets_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "servers" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "managed_by" TEXT NOT NULL,
    "active" BOOLEAN NOT NULL DEFAULT true,
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "spec" TEXT,
    "source" TEXT,
    "installation" TEXT,
    "survey" TEXT,
    "surveyed_with" TEXT,
    "grants" TEXT[],
    "classes" TEXT NOT NULL DEFAULT '[]',
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "servers_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "policy_versions" (
    "version" INTEGER NOT NULL,
    "origin" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "comment" TEXT,
    "text" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "policy_versions_pkey" PRIMARY KEY ("version")
);

-- CreateTable
CREATE TABLE "pins" (
    "server_id" UUID NOT NULL,
    "subject" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "accepted_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "pins_pkey" PRIMARY KEY ("server_id","subject","fingerprint")
);

-- CreateTable
CREATE TABLE "alerts" (
    "id" UUID NOT NULL,
    "server_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "subject" TEXT,
    "name" TEXT,
    "fingerprint" TEXT,
    "definition" TEXT,
    "message" TEXT NOT NULL,
    "details" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'open',
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "resolved_by" TEXT,
    "resolved_at" TIMESTAMPTZ(3),

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "approvals" (
    "id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "summary" TEXT NOT NULL,
    "arguments" BYTEA,
    "binding" TEXT,
    "allowance" TEXT NOT NULL,
    "allowed_until" TIMESTAMPTZ(3),
    "asked_with" TEXT,
    "status" TEXT NOT NULL,
    "granted_by" TEXT[],
    "satisfied" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "deliveries" (
    "id" UUID NOT NULL,
    "target" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "users_name_key" ON "users"("name");

-- CreateIndex
CREATE UNIQUE INDEX "tokens_hash_key" ON "tokens"("hash");

-- CreateIndex
CREATE INDEX "tokens_user_id_idx" ON "tokens"("user_id");

-- CreateIndex
CREATE UNIQUE INDEX "servers_name_key" ON "servers"("name");

-- CreateIndex
CREATE INDEX "alerts_status_created_at_idx" ON "alerts"("status", "created_at");

-- CreateIndex
CREATE UNIQUE INDEX "alerts_server_id_subject_fingerprint_key" ON "alerts"("server_id", "subject", "fingerprint");

-- CreateIndex
CREATE INDEX "approvals_binding_idx" ON "approvals"("binding");

-- CreateIndex
CREATE INDEX "approvals_allowance_allowed_until_idx" ON "approvals"("allowance", "allowed_until");

-- CreateIndex
CREATE INDEX "approvals_status_expires_at_idx" ON "approvals"("status", "expires_at");

-- CreateIndex
CREATE INDEX "deliveries_target_due_at_idx" ON "deliveries"("target", "due_at");

-- AddForeignKey
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "pins" ADD CONSTRAINT "pins_server_id_fkey" FOREIGN KEY ("server_id") REFERENCES "servers"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "alerts" ADD CONSTRAINT "alerts_server_id_fkey" FOREIGN KEY ("server_id") REFERENCES "servers"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- CreateTable
CREATE TABLE "audit_pending" (
    "id" BIGSERIAL NOT NULL,
    "bytes" INTEGER NOT NULL,
    "leaves" TEXT NOT NULL,
    "details" TEXT NOT NULL,
    "payloads" BYTEA[],

    CONSTRAINT "audit_pending_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "audit_events" (
    "position" BIGINT NOT NULL,
    "hash" BYTEA NOT NULL,
    "leaf" TEXT,
    "details" TEXT,
    "payload" BYTEA,

    CONSTRAINT "audit_events_pkey" PRIMARY KEY ("position")
);

-- CreateTable
CREATE TABLE "audit_nodes" (
    "height" INTEGER NOT NULL,
    "index" BIGINT NOT NULL,
    "hash" BYTEA NOT NULL,

    CONSTRAINT "audit_nodes_pkey" PRIMARY KEY ("height","index")
);

-- CreateTable
CREATE TABLE "audit_checkpoints" (
    "size" BIGINT NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "note" TEXT NOT NULL,

    CONSTRAINT "audit_checkpoints_pkey" PRIMARY KEY ("size")
);

-- CreateTable
CREATE TABLE "audit_cursors" (
    "name" TEXT NOT NULL,
    "position" BIGINT NOT NULL DEFAULT 0,
    "leased_until" TIMESTAMPTZ(3),
    "error" TEXT,

    CONSTRAINT "audit_cursors_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "calls" (
    "id" UUID NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL,
    "actor" TEXT NOT NULL,
    "session" TEXT,
    "method" TEXT NOT NULL,
    "server" TEXT,
    "tool" TEXT,
    "decision" TEXT NOT NULL,
    "outcome" TEXT,
    "rules" TEXT[],
    "events" BIGINT[],

    CONSTRAINT "calls_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "call_tallies" (
    "kind" TEXT NOT NULL,
    "hour" TIMESTAMPTZ(0) NOT NULL,
    "server" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "denied" INTEGER NOT NULL,
    "errors" INTEGER NOT NULL,

    CONSTRAINT "call_tallies_pkey" PRIMARY KEY ("kind","hour","server","name")
);

-- CreateIndex
CREATE INDEX "audit_checkpoints_time_idx" ON "audit_checkpoints"("time");

-- CreateIndex
CREATE INDEX "calls_time_idx" ON "calls"("time");

-- CreateIndex
CREATE INDEX "calls_actor_time_server_tool_idx" ON "calls"("actor", "time", "server", "tool");

-- CreateIndex
CREATE INDEX "calls_server_time_idx" ON "calls"("server", "time");

-- CreateIndex
CREATE INDEX "calls_tool_time_server_idx" ON "calls"("tool", "time", "server");

-- CreateIndex
CREATE INDEX "calls_session_time_idx" ON "calls"("session", "time");


-- What follows cannot be said in a Prisma schema.

-- Rows are written once and read once, so compressing them is wasted. Shrinking the table would lock out calls.
ALTER TABLE audit_pending
  ALTER leaves SET STORAGE EXTERNAL,
  ALTER details SET STORAGE EXTERNAL,
  ALTER payloads SET STORAGE EXTERNAL,
  SET (toast_tuple_target = 8160, vacuum_truncate = false, toast.vacuum_truncate = false);
ALTER TABLE audit_events ALTER payload SET STORAGE EXTERNAL;

-- The usual value is found at once by time alone, so most calls need no entry in these.
CREATE INDEX calls_method_partial ON calls (method, time) WHERE method <> 'tools/call';
CREATE INDEX calls_decision_partial ON calls (decision, time) WHERE decision <> 'allowed';
CREATE INDEX calls_outcome_partial ON calls (outcome, time) WHERE outcome <> 'ok';
CREATE INDEX calls_rule_set ON calls (hash_array_extended(rules, 0), time);

-- Events other than calls are searched by their sealed text, so there is no copy that could disagree with it.
CREATE INDEX audit_events_listed_partial ON audit_events (position)
  WHERE leaf NOT LIKE '%"action":"call.%';
CREATE INDEX audit_events_action_partial ON audit_events ((leaf::json ->> 'action'), position)
  WHERE leaf NOT LIKE '%"action":"call.%';
CREATE INDEX audit_events_server_partial ON audit_events ((leaf::json ->> 'server'), position)
  WHERE leaf NOT LIKE '%"action":"call.%';
CREATE INDEX audit_events_call_partial ON audit_events ((leaf::json ->> 'call'))
  WHERE leaf NOT LIKE '%"action":"call.%';

CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'The audit log is append-only: % on % is refused', TG_OP, TG_TABLE_NAME;
END $$;

-- An update must name a sealed erasure in gatehouse.erasure, and may only empty what that erasure covers.
CREATE FUNCTION audit_check_erasure() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  erasure jsonb := (
    SELECT leaf::jsonb FROM audit_events
    WHERE position = nullif(current_setting('gatehouse.erasure', true), '')::bigint
  );
  before_position bigint := (erasure ->> 'before')::bigint;
  person text := erasure ->> 'person';
  whole_events boolean := erasure ->> 'erased' = 'events';
BEGIN
  IF erasure ->> 'action' IS DISTINCT FROM 'audit.erased' OR EXISTS (
    SELECT FROM old_rows o FULL JOIN new_rows n USING (position)
    WHERE (
      position < before_position AND n.hash = o.hash AND n.payload IS NULL
      AND (person IS NULL OR o.leaf::json ->> 'actor' = person)
      AND CASE WHEN whole_events THEN n.leaf IS NULL AND n.details IS NULL
        ELSE n.leaf = o.leaf AND n.details = o.details END
    ) IS NOT TRUE
  ) THEN
    RAISE EXCEPTION 'The audit log is append-only: UPDATE on audit_events is refused';
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON audit_events
  FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse();
CREATE TRIGGER erasure_only AFTER UPDATE ON audit_events
  REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION audit_check_erasure();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_checkpoints
  FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_nodes
  FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse();

-- CreateTable
CREATE TABLE "scans" (
    "server_id" UUID NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "state" TEXT NOT NULL,
    "result" TEXT,
    "result_at" TIMESTAMPTZ(3),
    "score_due_at" TIMESTAMPTZ(3) NOT NULL,
    "test_due_at" TIMESTAMPTZ(3),

    CONSTRAINT "scans_pkey" PRIMARY KEY ("server_id")
);

-- CreateTable
CREATE TABLE "scan_snapshots" (
    "id" SERIAL NOT NULL,
    "server_id" UUID NOT NULL,
    "version" TEXT,
    "listed" TEXT NOT NULL,
    "taken_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "scan_snapshots_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "scan_facts" (
    "key" TEXT NOT NULL,
    "facts" TEXT NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "scan_facts_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "scan_snapshots_server_id_idx" ON "scan_snapshots"("server_id");

-- AddForeignKey
ALTER TABLE "scan_snapshots" ADD CONSTRAINT "scan_snapshots_server_id_fkey" FOREIGN KEY ("server_id") REFERENCES "scans"("server_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- CreateTable
CREATE TABLE "catalog_claims" (
    "listing_id" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "is_latest" BOOLEAN NOT NULL,
    "published_at" TIMESTAMPTZ(3),
    "changed_at" TIMESTAMPTZ(3) NOT NULL,
    "observed_at" TIMESTAMPTZ(3) NOT NULL,
    "origin" TEXT NOT NULL,
    "launch_keys" TEXT[],
    "claim" TEXT NOT NULL,

    CONSTRAINT "catalog_claims_pkey" PRIMARY KEY ("listing_id","version")
);

-- CreateTable
CREATE TABLE "catalog_listings" (
    "id" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "join_keys" TEXT[],
    "entry_id" TEXT,
    "is_stale" BOOLEAN NOT NULL,

    CONSTRAINT "catalog_listings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "catalog_entries" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "title" TEXT,
    "description" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "sources" TEXT[],
    "launch_kind" TEXT,
    "launch" TEXT,
    "repository" TEXT,
    "is_listed" BOOLEAN NOT NULL,
    "name_words" TEXT NOT NULL,
    "words" TEXT NOT NULL,
    "safety" INTEGER,
    "quality" INTEGER,
    "band" TEXT NOT NULL,
    "stars" DOUBLE PRECISION,
    "downloads" DOUBLE PRECISION,
    "is_enriched" BOOLEAN NOT NULL,
    "start_test" TEXT,
    "scored_at" TIMESTAMPTZ(3) NOT NULL,
    "opened_at" TIMESTAMPTZ(3),

    CONSTRAINT "catalog_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "catalog_findings" (
    "kind" TEXT NOT NULL,
    "reference" TEXT NOT NULL,
    "looked_up" TEXT,
    "enriched_at" TIMESTAMPTZ(3),
    "start_test" TEXT,
    "tested_at" TIMESTAMPTZ(3),

    CONSTRAINT "catalog_findings_pkey" PRIMARY KEY ("kind","reference")
);

-- CreateTable
CREATE TABLE "catalog_runs" (
    "id" UUID NOT NULL,
    "trigger" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "request" TEXT,
    "crawl" TEXT,
    "import" TEXT,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "due_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "catalog_runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "catalog_pages" (
    "id" SERIAL NOT NULL,
    "run_id" UUID NOT NULL,
    "page" TEXT NOT NULL,

    CONSTRAINT "catalog_pages_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "catalog_memos" (
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "catalog_memos_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "catalog_claims_launch_keys_idx" ON "catalog_claims" USING GIN ("launch_keys");

-- CreateIndex
CREATE INDEX "catalog_listings_entry_id_idx" ON "catalog_listings"("entry_id");

-- CreateIndex
CREATE INDEX "catalog_listings_name_idx" ON "catalog_listings"("name");

-- CreateIndex
CREATE INDEX "catalog_findings_enriched_at_idx" ON "catalog_findings"("enriched_at");

-- CreateIndex
CREATE INDEX "catalog_pages_run_id_id_idx" ON "catalog_pages"("run_id", "id");

-- AddForeignKey
ALTER TABLE "catalog_claims" ADD CONSTRAINT "catalog_claims_listing_id_fkey" FOREIGN KEY ("listing_id") REFERENCES "catalog_listings"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "catalog_pages" ADD CONSTRAINT "catalog_pages_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "catalog_runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AlterTable
ALTER TABLE "users"
    ADD COLUMN "disabled" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "revision" INTEGER NOT NULL DEFAULT 1,
    ADD COLUMN "notes" INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN "password_hash" TEXT,
    ADD COLUMN "issuer" TEXT,
    ADD COLUMN "subject" TEXT,
    ADD COLUMN "email" TEXT,
    ADD COLUMN "claimed_groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
    ADD COLUMN "last_sign_in_at" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "tokens"
    ADD COLUMN "name" TEXT,
    ADD COLUMN "servers" TEXT[] DEFAULT ARRAY[]::TEXT[],
    ADD COLUMN "client_id" TEXT,
    ADD COLUMN "endpoint" TEXT,
    ADD COLUMN "grant_id" UUID,
    ADD COLUMN "last_used_at" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "group_mappings" (
    "id" UUID NOT NULL,
    "provider" TEXT NOT NULL,
    "claim" TEXT NOT NULL,
    "groups" TEXT[],
    "roles" TEXT[],

    CONSTRAINT "group_mappings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "attempts" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "attempts_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "oauth_records" (
    "model" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "grant_id" TEXT,
    "consumed_at" TIMESTAMPTZ(3),
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "oauth_records_pkey" PRIMARY KEY ("model","hash")
);

-- CreateIndex
CREATE UNIQUE INDEX "users_issuer_subject_key" ON "users"("issuer", "subject");

-- CreateIndex
CREATE UNIQUE INDEX "group_mappings_provider_claim_key" ON "group_mappings"("provider", "claim");

-- CreateIndex
CREATE INDEX "oauth_records_grant_id_idx" ON "oauth_records"("grant_id");

-- CreateTable
CREATE TABLE "connections" (
    "server_id" UUID NOT NULL,
    "owner" TEXT NOT NULL,
    "binding" TEXT NOT NULL,
    "user_name" TEXT NOT NULL,
    "grant" BYTEA,
    "revision" UUID NOT NULL,
    "renewing_until" TIMESTAMPTZ(3),
    "wanted_scopes" TEXT[],
    "connected_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "connections_pkey" PRIMARY KEY ("server_id","owner")
);

-- CreateTable
CREATE TABLE "connection_attempts" (
    "server_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "proof" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "connection_attempts_pkey" PRIMARY KEY ("server_id","user_id")
);

-- CreateIndex
CREATE UNIQUE INDEX "connection_attempts_proof_key" ON "connection_attempts"("proof");

-- CreateTable
CREATE TABLE "curated_entries" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "entry" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,

    CONSTRAINT "curated_entries_pkey" PRIMARY KEY ("kind","name")
);

-- CreateTable
CREATE TABLE "targets" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "revision" SERIAL NOT NULL,
    "settings" BYTEA NOT NULL,

    CONSTRAINT "targets_pkey" PRIMARY KEY ("kind","name")
);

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

CREATE TABLE _prisma_migrations (id character varying(36), checksum character varying(64), finished_at timestamp with time zone, migration_name character varying(255), logs text, rolled_back_at timestamp with time zone, started_at timestamp with time zone DEFAULT now(), applied_steps_count integer DEFAULT 0, PRIMARY KEY (id));
SET session_replication_role = replica;
INSERT INTO _prisma_migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES
('d51ca7de-a638-4081-8b32-ada7d53c525a', '1c2402897510a895e9eb37d965841746eb111763404e5aa0c99c2f780c97f7f3', '2026-12-26 09:26:59.866744+00', '0001_gateway', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1'),
('45174528-deb3-4784-862f-32052567a23f', '0f63fbaaf96efca9c40599b7f737164aedfae13c32c702325a4cd5c729914d81', '2026-12-26 09:26:59.866744+00', '0002_audit', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1'),
('4c4d0c84-35ba-4956-85ef-519606e5643e', '1ce8583101845d5142ad2c841b60d41f06d3078b6ecab55ff20f50009f1a3f2b', '2026-12-26 09:26:59.866744+00', '0003_scanner', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1'),
('e2fa49b4-a16e-42f9-8788-157a06eea189', '7b48f2e9e06c34bacf9ce56a655e255d501d5e6775ebb56201c7ec997f7f3d31', '2026-12-26 09:26:59.866744+00', '0004_catalog', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1'),
('f062a888-d331-4204-89f4-0314f3d4130e', 'acd4f2fb30f17825a09f6a5b752a2ca4f2c6778f6f556bc3e851a6141cc1f549', '2026-12-26 09:26:59.866744+00', '0005_identity', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1'),
('f85ca2c7-3929-4522-bfc2-50f7ea6c3e7c', '79009085d2e93f780ccc26d9b4f99869c5435d9c6022d2e05c2f50c08c827b4d', '2026-12-26 09:26:59.866744+00', '0006_connections', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1'),
('b508ab33-94b8-4007-9eb8-27c855439488', 'adfe4a93e879c4f645b00e79abafdf181399ff8a9b800f0ae4cfc522e3c264a2', '2026-12-26 09:26:59.866744+00', '0007_toolsets', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1'),
('5a3dcdae-288d-4499-9a26-f9032c436c57', 'd705401d41b6a067cc3683e622c1ab8fbb59b5c8b32436cd944aeeb4eaf79145', '2026-12-26 09:26:59.866744+00', '0008_targets', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1'),
('d1c374ef-8bc9-46c3-98af-4b08bb4995e6', '2ef27b26a457cfab15f26fd810e38eb7d6552e745f42ff325de1bfa8ec57b6c1', '2026-12-26 09:26:59.866744+00', '0009_replicas', NULL, NULL, '2026-12-26 09:26:59.866744+00', '1');
INSERT INTO approvals (id, user_id, summary, arguments, binding, allowance, allowed_until, asked_with, status, granted_by, satisfied, created_at, expires_at) VALUES
('e47c5bfe-de59-42f4-8439-c892a0c3dee6', 'cfd2c2f7-edc1-4c6b-9581-ff77cefb17de', '{"effect":"approve","rules":[{"id":"second-look"}],"rememberMinutes":0,"call":{"id":"47f1b0ec-fc0b-4e42-81a4-f7da21d0cd8b","actor":"writer","actorId":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","client":"test-client 1.0.0","session":"XEG1-EA_3tsR7A5veCTN9QP0YTbALktx","server":"notes","serverId":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","method":"tools/call","tool":"publish","fingerprint":"v1:349c661836855d4013515c6ba222ce2003dea8363c843de3f1380fd3a7d43b37","time":"2026-12-26T09:27:09.650Z"},"state":{"decision":"pending","rules":["second-look"],"rounds":0,"effect":"approve","monitored":[],"policyVersion":2},"argumentsTruncated":false}', NULL, NULL, '649dfcbfbbdcb8dd3e156ea52fb1f0ca1c61861513e90ecdead4f821c98fbfdd', NULL, NULL, 'spent', '{admin}', '{second-look}', '2026-12-26 09:27:09.7+00', '2026-12-26 10:27:09.755+00');
INSERT INTO audit_checkpoints (size, "time", note) VALUES
('3', '2026-12-26 09:27:01.124+00', 'gatehouse/d9dd58653e2ccaf4
3
RkvfZv0l1c2tWOh+E1cS8+MutcHWy6aKyIVBLkreTKs=

— gatehouse/d9dd58653e2ccaf4 3O+N2ZPmiOxyHh4KA25YXsiMNMRm+gD357U/xlGSReYZ5e+FYR6DIfZXjGUb5Hs2bZVk+a9BtQJlzJcHzXGrnMabTAE=
'),
('5', '2026-12-26 09:27:02.733+00', 'gatehouse/d9dd58653e2ccaf4
5
81Vv7SBeaWCTKeRTn8K70/2S5Y5Rz31XS2sEEALq2SA=

— gatehouse/d9dd58653e2ccaf4 3O+N2ZtD3139zjATtuhQ5e4tWE/mfy0SmQgmbbWD2JOWwgsv4A/Z7z2qS5lOaOn5OkLZe1anjG1RzadRjCwQRh2f2AY=
'),
('6', '2026-12-26 09:27:06.056+00', 'gatehouse/d9dd58653e2ccaf4
6
3Xxm6tNO0K6aaap5Fm02DPYLZcFgPp7cwJE4f8fWUo0=

— gatehouse/d9dd58653e2ccaf4 3O+N2UbY4I1NrEtk7UzkwpTT327RzhS9eUqrfrBG+i4A/kJ0rp7AxMbz26gu86p0cKbecWZi9jIsn+AlPs2LGwga+gc=
'),
('8', '2026-12-26 09:27:07.168+00', 'gatehouse/d9dd58653e2ccaf4
8
v3JEaSAUUNI8UyXT+YTYlfCi9+EBPwqp1JLduxvIXLI=

— gatehouse/d9dd58653e2ccaf4 3O+N2fDgC2a1Z0+FD1mpAPEtPzRlbUOxUdszqxMta2q3+S+kujbdqL+bAyYJjWRr9z7921pcvgCIZ3fPnGzP31mn8Q4=
'),
('11', '2026-12-26 09:27:08.835+00', 'gatehouse/d9dd58653e2ccaf4
11
9FARps0wedim5iC0w6o4bBL+gz/W6k8Ge1+ROPWXzDM=

— gatehouse/d9dd58653e2ccaf4 3O+N2a6j+pYyxzXMwpcHvhhY2J57ZKpSclY7Kfh72cffXSw+LFcB5ZG4aLcIrF0RhxNZBGiqzCNGA3L/YPhLO7CQZwo=
'),
('18', '2026-12-26 09:27:09.647+00', 'gatehouse/d9dd58653e2ccaf4
18
dQeb11oLQrtSiL2qQLnMHI0vStpk6tPaGDcTmK88u2Y=

— gatehouse/d9dd58653e2ccaf4 3O+N2axBsrq5LejJqOv2OZ2moAUdXdIbd9JQbtyF/hC1wnqD+t6HyJH/VIgSuiqNLoRnB2wU4gjCAne2XmeMcmZPPgg=
'),
('27', '2026-12-26 09:27:10.158+00', 'gatehouse/d9dd58653e2ccaf4
27
lSkiPAwuP/AfkSEJFekqw1pu/MRUEaaeKc4mNhjfWmI=

— gatehouse/d9dd58653e2ccaf4 3O+N2Zu4M8V25sdmJLicAKg1DmAaCK1xb+ZZ/pU2BoLX+Yo0/p690hOmGxJm/Nd2ZAeQmo0Ojgc2FdBXAIZnq0Y2rwY=
'),
('28', '2026-12-26 09:27:10.191+00', 'gatehouse/d9dd58653e2ccaf4
28
Y+TqkhBLDoO+nu4CW+0gl8+S2wfYum/XhbBb5V+jlJU=

— gatehouse/d9dd58653e2ccaf4 3O+N2V9Hmunxqd1ttm3QNgsMb64CuOJEWlwYkn1Fm20r9ZTUrbOEPtsJsHTSJcpCS++DjUk8vz5dw8usoSfZEXpoeg4=
'),
('29', '2026-12-26 09:27:10.713+00', 'gatehouse/d9dd58653e2ccaf4
29
JEHE1zuF3QSC+1hn1tPuZbtD0wd3uAZaoQbQdzWZYwU=

— gatehouse/d9dd58653e2ccaf4 3O+N2clQZkARwKeoRYyHNCbN/mkk4PJySs2myakefYDT6lOzpQjeDXajLywORXLVRCvkBoYkx+/l+guGczwKzJ/caQI=
'),
('30', '2026-12-26 09:27:12.064+00', 'gatehouse/d9dd58653e2ccaf4
30
E1RZTcnLseHdBPpXjhO2pZOsvUAOyVM+FWg1lS9chUQ=

— gatehouse/d9dd58653e2ccaf4 3O+N2bK8LrOqf25kJPwNu+Jm9c+/zE+s88+VqV00SKDsoGpMM4CgrTiCsr3QtW8rVOQDPtqT7dWwUR122IAnsY8P2AI=
'),
('31', '2026-12-26 09:27:13.101+00', 'gatehouse/d9dd58653e2ccaf4
31
VK9vj7iH5AEM+ZFjmIahRIM4CEzL02UVXjZIbfPBU4k=

— gatehouse/d9dd58653e2ccaf4 3O+N2X+Nuq8ch53JNsD0XmxNKTWaVj1IVITR2i+HLR9Us+JYVdZwnoBJ1HbTGWaFVTijNmjsmTOn0dJ0vu/wtpmTMQ4=
'),
('34', '2026-12-26 09:27:13.38+00', 'gatehouse/d9dd58653e2ccaf4
34
Za9NeUZnce4pjFBb28hFkNcgeKmVIsMsEcDZY5H68rA=

— gatehouse/d9dd58653e2ccaf4 3O+N2e3m7HbYvmmygdDNXzXPYLdOHWI3HtejSfkiRyOvkmh+i8lHnSDZM1njgZIyN0BuTneMmXLuzUKtgpFIoTmZigk=
');
INSERT INTO audit_events ("position", hash, leaf, details, payload) VALUES
('0', E'\\xf575d4574555176058608e6ad8169bd6c0a83ffbd4c3bfc94bcf55d07c1b2570', '{"v":1,"position":0,"time":"2026-12-26T09:27:00.624Z","action":"gateway.start","details":"kjWu6flgVyx-K4WaktNhmzGRxtggvdvweQevQ3VKeWY"}', '{"salt":"f8473a39-7957-4c44-94a6-b76607562e8b","data":{"version":"0.1.0","servers":{},"toolsets":{},"descriptions":{}}}', NULL),
('1', E'\\x70e931d2f6b4f7563753457b48df6c8a44994fefda51df74d2e852444f826053', '{"v":1,"position":1,"time":"2026-12-26T09:27:00.685Z","action":"policy.set","details":"oK0pgfyqh7tpRhvPuAFTQF2Zh14hGlCA0sQGBsh5OVg"}', E'{"salt":"adcb8c02-7ef8-4fca-becc-b27fd1a6c579","data":{"change":"35d83a9e-0670-4ed1-a718-ef0f73c96214","before":{"version":0,"text":""},"after":{"version":1,"text":"rules:\\n  - id: everyone\\n    effect: allow\\n\\n  - id: risky-servers\\n    effect: deny\\n    bands: [risk]\\n    reason: the server''s Safety score is in the risk band\\n\\n  - id: destructive\\n    effect: confirm\\n    risk: [destructive]\\n    reason: the tool may destroy or overwrite data\\n\\n  - id: unscored-writes\\n    effect: confirm\\n    risk: [write]\\n    bands: [unscored]\\n    reason: the tool writes, and the server has no Safety score\\n\\n  - id: no-sampling\\n    effect: deny\\n    methods: [sampling/createMessage]\\n    reason: a server may use the client''s model only once that is granted\\n\\n  - id: no-url-elicitation\\n    effect: deny\\n    elicitation: [url]\\n    reason: a server may send people to a web page only once that is granted\\n\\n  - id: no-roots-in-sandboxes\\n    effect: deny\\n    methods: [roots/list]\\n    sandboxed: true\\n    reason: a sandboxed server has no use for the client''s folder names\\n"}}}', NULL),
('2', E'\\xcd812acc8ae4ccfae5735a16634db07ab5c8bd4ebb566e568c44426c46c6419d', '{"v":1,"position":2,"time":"2026-12-26T09:27:00.902Z","action":"token.create","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"xJ_h8srSfMC6z1pCrWOtjojHLOfDEwfkCnQioK8HeOk"}', '{"salt":"392befdf-8a89-40eb-bb32-8a5b12181203","actor":"admin","data":{"change":"e4bb452c-5b9f-4579-8131-c5a8a1c226a8","before":null,"after":{"user":"me","kind":"mcp"}}}', NULL),
('3', E'\\x555de37cd600d0677cce7b9dd2f1db6cb496acd65d918dd71fa00cbc6e4a3bfa', '{"v":1,"position":3,"time":"2026-12-26T09:27:02.691Z","action":"secret.set","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"Kba9RgENMV6U4sfT9ROW3pib1dU_Wzl4K_Ef052sZSo"}', '{"salt":"e12e50c3-caf0-41db-b1b8-ff7db10f928a","actor":"admin","data":{"change":"ddba163a-1114-4a4d-8406-ff81a84cfc98","before":{"name":"notes-key","isSet":false},"after":{"name":"notes-key","isSet":true}}}', NULL),
('4', E'\\x07b9539628d512bc4db243bc6a181f0ef4dd7f9ef6c2950e08731d1e32a2ea27', '{"v":1,"position":4,"time":"2026-12-26T09:27:02.725Z","action":"gateway.stop","details":"EJ_XMh5vXpzeFLYnEkpTEXHXxLibK7bzV3OlSEymbFk"}', '{"salt":"f00dac93-eab7-4913-980f-de7fe0cadf6a","data":{}}', NULL),
('5', E'\\x4ca89d7d9d04fb70e4a59c384f810e8e17d1869e505d1a0da822b25e7bb57b90', '{"v":1,"position":5,"time":"2026-12-26T09:27:05.549Z","action":"gateway.start","details":"ffzLt932MigrPeqefyG65flKO-IIm6NJvsbd7zgFLqY"}', E'{"salt":"a1acac20-5814-4f98-9424-16bbf239b64c","data":{"version":"0.1.0","servers":{"notes":{"command":"node","installScripts":false,"args":["--input-type=module","--eval","// The server whose tools the kept databases have pinned, so its definitions must not change.\\nimport { createInterface } from ''node:readline'';\\n\\nconst { KEY = '''', WORDING = ''Reads a note.'' } = process.env;\\nconst tool = (name, description) => ({ name, description, inputSchema: { type: ''object'' } });\\nconst tools = [\\n  tool(''read'', WORDING),\\n  tool(''publish'', ''Publishes a note.''),\\n  tool(''wipe'', ''Deletes every note.''),\\n  tool(''check'', ''Says whether its key is the given text, read backwards.''),\\n];\\n\\nconst handlers = {\\n  initialize: ({ protocolVersion }) => ({\\n    protocolVersion,\\n    capabilities: { tools: {} },\\n    serverInfo: { name: ''notes'', version: ''1.0.0'' },\\n  }),\\n  ping: () => ({}),\\n  ''tools/list'': () => ({ tools }),\\n  ''tools/call''({ name, arguments: { text } }) {\\n    const answer = name === ''check'' ? KEY === text.split('''').reverse().join('''') : text;\\n    return { content: [{ type: ''text'', text: name + '': '' + answer }] };\\n  },\\n};\\n\\nfor await (const line of createInterface({ input: process.stdin })) {\\n  const { id, method, params } = JSON.parse(line);\\n  const reply = handlers[method]\\n    ? { result: handlers[method](params) }\\n    : { error: { code: -32601, message: ''Method not found'' } };\\n  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: ''2.0'', id, ...reply }));\\n}\\n"],"env":{"KEY":"${secret:notes-key}"},"headers":{},"mounts":[],"egress":[],"limits":{"memoryMb":512,"cpus":1,"processes":256,"scratchMb":256},"sandbox":"none","cwd":"/","instances":"per-user","validate":true,"classes":{},"acceptChanges":"never","timeouts":{"startSeconds":45,"callSeconds":300,"callCeilingSeconds":3600,"idleSeconds":600,"recheckSeconds":900}}},"toolsets":{},"descriptions":{}}}', NULL),
('6', E'\\x0bd4e4974ef44c3d117d66b0b01d3fd9018392ab5c2c0da54d5dc0f7327191fe', '{"v":1,"position":6,"time":"2026-12-26T09:27:06.601Z","action":"pin.accepted","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","details":"eAHLSZp-qKKI8PXmDjWDMMZjmUyPEK0LWUP7Tn_3gqI"}', '{"salt":"a663dff0-b7a6-4321-b865-f45a2f445a7a","server":"notes","data":{"because":"first listing","definitions":["instructions","tool read","tool publish","tool wipe","tool check","instructions"]}}', NULL),
('7', E'\\x8e5abe03ec23fcffa0300531c473189e353cb43823c03db3003b1a7249203ba5', '{"v":1,"position":7,"time":"2026-12-26T09:27:06.680Z","action":"server.add","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","server":"654a30db-c71d-447a-a6e7-1ca8091e8b6c","details":"di2q8nFke8uakk6pkmJ8V6VModidk3ZIMes-5FrF2Ig"}', E'{"salt":"72eb015b-2b18-4eb5-98f3-9c102290df88","actor":"admin","server":"stored","data":{"change":"2a92b5c7-2350-478c-9bce-48c4802b2cb2","before":null,"after":{"name":"stored","enabled":true,"command":"node","installScripts":false,"args":["--input-type=module","--eval","// The server whose tools the kept databases have pinned, so its definitions must not change.\\nimport { createInterface } from ''node:readline'';\\n\\nconst { KEY = '''', WORDING = ''Reads a note.'' } = process.env;\\nconst tool = (name, description) => ({ name, description, inputSchema: { type: ''object'' } });\\nconst tools = [\\n  tool(''read'', WORDING),\\n  tool(''publish'', ''Publishes a note.''),\\n  tool(''wipe'', ''Deletes every note.''),\\n  tool(''check'', ''Says whether its key is the given text, read backwards.''),\\n];\\n\\nconst handlers = {\\n  initialize: ({ protocolVersion }) => ({\\n    protocolVersion,\\n    capabilities: { tools: {} },\\n    serverInfo: { name: ''notes'', version: ''1.0.0'' },\\n  }),\\n  ping: () => ({}),\\n  ''tools/list'': () => ({ tools }),\\n  ''tools/call''({ name, arguments: { text } }) {\\n    const answer = name === ''check'' ? KEY === text.split('''').reverse().join('''') : text;\\n    return { content: [{ type: ''text'', text: name + '': '' + answer }] };\\n  },\\n};\\n\\nfor await (const line of createInterface({ input: process.stdin })) {\\n  const { id, method, params } = JSON.parse(line);\\n  const reply = handlers[method]\\n    ? { result: handlers[method](params) }\\n    : { error: { code: -32601, message: ''Method not found'' } };\\n  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: ''2.0'', id, ...reply }));\\n}\\n"],"env":{"KEY":"${secret:notes-key}"},"headers":{},"mounts":[],"egress":["api.example.com"],"limits":{"memoryMb":512,"cpus":1,"processes":256,"scratchMb":256},"instances":"per-user","validate":true,"classes":{},"acceptChanges":"never","timeouts":{"startSeconds":45,"callSeconds":300,"callCeilingSeconds":3600,"idleSeconds":600,"recheckSeconds":900}}}}', NULL),
('8', E'\\x662008f1c2bb453e99cbb03a41a8afee3f98e9b99a934495943a8bb2a7ea18ce', '{"v":1,"position":8,"time":"2026-12-26T09:27:08.309Z","action":"pin.accepted","server":"654a30db-c71d-447a-a6e7-1ca8091e8b6c","details":"Kc6EKrAdmbKW1MF5gE2rDC1cYJShOWyqeVHLB0tBqTc"}', '{"salt":"475678c6-b226-4ccb-a6a5-fbd80371143e","server":"stored","data":{"because":"first listing","definitions":["instructions","tool read","tool publish","tool wipe","tool check","instructions"]}}', NULL),
('9', E'\\x6f3ead9a197f715289aa81fd252ea9350e8227a9155eda9e8cc2aef104204bf1', '{"v":1,"position":9,"time":"2026-12-26T09:27:08.429Z","action":"policy.set","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"ehj1Jv1e8H6WH3gs2tz5aBCFfuSyn5S44Bipvov9sy0"}', E'{"salt":"f66d9609-bf8f-4d44-8144-18e4689635f6","actor":"admin","data":{"change":"ab47895c-0554-440d-a746-52597a7c4031","before":{"version":1,"text":"rules:\\n  - id: everyone\\n    effect: allow\\n\\n  - id: risky-servers\\n    effect: deny\\n    bands: [risk]\\n    reason: the server''s Safety score is in the risk band\\n\\n  - id: destructive\\n    effect: confirm\\n    risk: [destructive]\\n    reason: the tool may destroy or overwrite data\\n\\n  - id: unscored-writes\\n    effect: confirm\\n    risk: [write]\\n    bands: [unscored]\\n    reason: the tool writes, and the server has no Safety score\\n\\n  - id: no-sampling\\n    effect: deny\\n    methods: [sampling/createMessage]\\n    reason: a server may use the client''s model only once that is granted\\n\\n  - id: no-url-elicitation\\n    effect: deny\\n    elicitation: [url]\\n    reason: a server may send people to a web page only once that is granted\\n\\n  - id: no-roots-in-sandboxes\\n    effect: deny\\n    methods: [roots/list]\\n    sandboxed: true\\n    reason: a sandboxed server has no use for the client''s folder names\\n"},"after":{"version":2,"text":"rules:\\n  - { id: everyone, effect: allow }\\n  - { id: no-wiping, effect: deny, tools: [wipe] }\\n  - { id: second-look, effect: approve, tools: [publish] }\\n","comment":"Guard the notes"}}}', NULL),
('10', E'\\xf479594c1b8e100acce64f0273c7b3b368c84c3fb29ed2baa95f2fe923bbaef6', '{"v":1,"position":10,"time":"2026-12-26T09:27:08.486Z","action":"toolset.set","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"eXWlfXQtZ1u8xXJNEmQEZBhYt7TVEQhTbZLZ3aGJkaw"}', '{"salt":"cfdaa12e-5f0d-4722-bcfa-161b4da42193","actor":"admin","data":{"change":"b9e00b13-ce1d-4b36-b5b1-a09cf25635d6","before":null,"after":{"name":"reading","revision":1,"entry":{"summary":"","servers":[],"tools":["notes__read"],"exclude":[],"descriptions":{},"compact":false}}}}', NULL),
('11', E'\\x75c297527faaf0e53bcccb38dab298b23b2bea32b14d243ab1dce61fe49ee127', '{"v":1,"position":11,"time":"2026-12-26T09:27:09.134Z","action":"user.create","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"oH34wAMHKH91HyJDH2YSH0-KMIFGp3jygEgW6CZ8n-A"}', '{"salt":"8e94c280-3a54-447f-a5c6-5efd0bf67dfc","actor":"admin","data":{"change":"8f05ef3d-a68c-48a7-8575-0eeca0806aa2","before":null,"after":{"user":"writer","groups":["editors"],"roles":[]}}}', NULL),
('12', E'\\x5c72a5139aae5dcd65f7dd21273c2e4d21c3cd654959b68f42b489c20699b9be', '{"v":1,"position":12,"time":"2026-12-26T09:27:09.176Z","action":"token.create","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"nWWSXgtHfB3t0gzOb-x2s6Mim_D4qd5gBjaZHt1_OGw"}', '{"salt":"6bc6a7a7-44b1-43b1-b1cd-55c13cb3fe11","actor":"admin","data":{"change":"2336c912-ef5d-4816-ac8a-fded1a6c138f","before":{"user":"writer","groups":["editors"],"roles":[]},"after":{"user":"writer","kind":"mcp","expiresAt":null,"groups":[],"roles":[]}}}', NULL),
('13', E'\\x1a7c204ae97dadf40d5bc9732ac204d27e13143eb98a365578fa92495bdefb08', '{"v":1,"position":13,"time":"2026-12-26T09:27:09.218Z","action":"token.create","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"CMXV7CrA1OPAOX4KlSjSTjNib5aWGVxxxWfkedtARsI"}', '{"salt":"2e5eaa91-1783-47fd-8a6c-a514d4c57735","actor":"admin","data":{"change":"cfa954c5-c181-4bec-b1e0-37fa88728fd9","before":null,"after":{"user":"leaver","kind":"mcp","expiresAt":null,"groups":[],"roles":[]}}}', NULL),
('14', E'\\x571e9d4e885a1c5c4a43049dd541fb9138edf84a1248643864396940416a10c2', '{"v":1,"position":14,"time":"2026-12-26T09:27:09.595Z","action":"server.started","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","details":"cbBGiir41JfFB_Y0U5kCGjFiI2PJrGw7H8vDxzhbLIY"}', '{"salt":"1e9a2768-dc07-4ed3-aa46-56a56a6a8c6f","server":"notes","data":{"sandbox":"none"}}', NULL),
('15', E'\\xeda97b2cb06f77ba813f0971052839ed5ce4fa482de9afc72ed38f7fa4c314b1', '{"v":1,"position":15,"time":"2026-12-26T09:27:09.597Z","action":"call.allowed","call":"09993f7c-e1ab-4192-bd72-1a56e5cb5f74","began":"2026-12-26T09:27:09.399Z","actor":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","fingerprint":"v1:8f65a3ddf44fc86b67175406fe0cbba21bef3d784cce13821edc3318bfb47404","decision":"allowed","effect":"allow","policyVersion":2,"rounds":1,"part":"arguments","bytes":58,"kept":"whole","details":"dM1ocFHQR-IcLZHlT_75ohL3CQFkjWGWco87ozqJqdg","payload":"RcrVPmFbEi0w87J2qrOppOKifL3sQ7VO2Qf3EeDVk2Y","stored":"267f71b73b0a62f44c5b62b50f80a2d1"}', '{"salt":"a03365aa-7641-4a47-92c6-cb8d4bf9b7f2","actor":"writer","server":"notes","client":"test-client 1.0.0","session":"XEG1-EA_3tsR7A5veCTN9QP0YTbALktx","method":"tools/call","tool":"read","rules":["everyone"]}', E'\\x000070ef43d90f1bd3adf17703ac1906997d10139f4b3a9cd8f8cf1a8daa436f802a4eba5949e861d46fa6e8f32bc8987ab49a54d7a294f635ad9d15bc158561678a4b2722c039887aa454ebfe95ac5a7b45ba0c498628bd0221fce37e5c5e3315447344ce17693706529f09ceda1cd71f9b06acdd04f5cd9aa920ffad'),
('16', E'\\x93da302e7043f90fa306a36a184b84cdd2fce6e1977e8c7a8344e4259b8de6c5', '{"v":1,"position":16,"time":"2026-12-26T09:27:09.609Z","action":"call.finished","call":"09993f7c-e1ab-4192-bd72-1a56e5cb5f74","began":"2026-12-26T09:27:09.399Z","actor":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","fingerprint":"v1:8f65a3ddf44fc86b67175406fe0cbba21bef3d784cce13821edc3318bfb47404","decision":"allowed","effect":"allow","policyVersion":2,"rounds":1,"outcome":"ok","durationMs":6,"part":"result","bytes":92,"kept":"whole","details":"THnRKrvnjyVqtKArjZPkR3PDFShGnhl2HtGSR4owPmI","payload":"BvrYd0UvjDqOdf32VrK-hmL4dyNv_08xe-BDmZXGHGg","stored":"9c67391280f9d1f6d495892c228dba47"}', '{"salt":"f0c4847e-9cc7-4fac-bb8b-95de7a17d608","actor":"writer","server":"notes","client":"test-client 1.0.0","session":"XEG1-EA_3tsR7A5veCTN9QP0YTbALktx","method":"tools/call","tool":"read","rules":["everyone"]}', E'\\x0000799dc0a91f41d92f5ce15b6d2b25f6d9927375ce35335ce8608692711c5dcce2933fe0102a28b756782ff85d90b7bb256f3b140316dc4c36a6f085368118834847418cf5e0c2e3f5c2ba6d521b73f3fb33c8c36f3ff72c8bedcb471c28a2f20638e8bce2d80bd2c0c9e931d6bffeec9ee4fd2df17527d8367d5799d025a841a3cc9dba4acac828f968e06c2d9f9d38d40f77d4194aa0e4bcfabf9438ad'),
('17', E'\\x4826a6e2460fe3609eddac75a1b76d0f05d3f02c8c239f127fa73a90be3adfbe', '{"v":1,"position":17,"time":"2026-12-26T09:27:09.625Z","action":"call.denied","call":"a7637d60-6503-4340-8bec-a111ac833925","began":"2026-12-26T09:27:09.625Z","actor":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","fingerprint":"v1:04fc8b455f32e2afef5ae609c5fce9d87f45cedff77e7a28b1adb0b379c4860f","decision":"denied","reason":"policy","effect":"deny","policyVersion":2,"rounds":0,"part":"arguments","bytes":21,"kept":"whole","details":"3f1EKH70JIWBDE0FwW0q9LJnVJQakVJu7V-VYady56c","payload":"tOD6RlounaWYvBgWegZG8JqMqRpcD2L3nS0JbjOSoP4","stored":"753a8a76b5dc8c6195f1eafd8d589c19"}', '{"salt":"bb5456a2-2fed-455b-b0c5-08665f962b80","actor":"writer","server":"notes","client":"test-client 1.0.0","session":"XEG1-EA_3tsR7A5veCTN9QP0YTbALktx","method":"tools/call","tool":"wipe","rules":["no-wiping"]}', E'\\x0000ee8d3904d41079405fffeca026eac409c667c54726fb88bb2edbfcc8d25b9afff4486f02324f3df2381d093a45c6a9419a40137f1db79ad1d78681bb1245a124f9350ca8c86c2be333c00d5faf12419c8cd51afc5421'),
('18', E'\\x352a89152b6ffae84cb53ec8cd358df228ec8ca856fe47a7d612358e9ff7dd12', '{"v":1,"position":18,"time":"2026-12-26T09:27:09.685Z","action":"call.pending","call":"47f1b0ec-fc0b-4e42-81a4-f7da21d0cd8b","began":"2026-12-26T09:27:09.650Z","actor":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","fingerprint":"v1:349c661836855d4013515c6ba222ce2003dea8363c843de3f1380fd3a7d43b37","decision":"pending","effect":"approve","policyVersion":2,"rounds":0,"part":"arguments","bytes":22,"kept":"whole","details":"iY2btNGdfeEnf_rYBghl42ShZcpbt9VHVvvqbVRQkeQ","payload":"mxpotDJF4VlDSdXfBfRSVbrGxb8rZXe1vIjdMJVQHQ0","stored":"4728a00e307a35253da6523e548f1aed"}', '{"salt":"adc169ab-741f-46f6-ba25-e0d290957e0b","actor":"writer","server":"notes","client":"test-client 1.0.0","session":"XEG1-EA_3tsR7A5veCTN9QP0YTbALktx","method":"tools/call","tool":"publish","rules":["second-look"]}', E'\\x00006b9cd16ecb370c88c795c1c2994f62ef9c0343d36ab11b81b7d5fc3bcabe35c886e724819dcb445e361b3814dc84c9d4af9eb4b8cabb7dfe3981281764109748577989eb5a5c6c762ab5493ad641e92e21572c101835b9'),
('19', E'\\x8b942a1000c97eeb90d76ecb0b93a3597fbb6b0e8b02c0ea44ed7f9dc49e10fd', '{"v":1,"position":19,"time":"2026-12-26T09:27:09.706Z","action":"consent.requested","call":"47f1b0ec-fc0b-4e42-81a4-f7da21d0cd8b","actor":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","details":"qEi2RajV49Lhw8RXBq6OsVMHfLSDcFFOKgklHFkEERk"}', '{"salt":"07572031-3dd3-494d-9138-fe1a36282e9c","actor":"writer","server":"notes","data":{"approval":"e47c5bfe-de59-42f4-8439-c892a0c3dee6"}}', NULL),
('20', E'\\xd294282b34a8e9c8042889e62ba1d3e163a798ea7a1a5c749e564d1d1ada31e8', '{"v":1,"position":20,"time":"2026-12-26T09:27:09.723Z","action":"audit.read","call":"47f1b0ec-fc0b-4e42-81a4-f7da21d0cd8b","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"td_NABafyBguZT2LOYMSNB_IdugAz6UigwGVbieT_cA"}', '{"salt":"de26d5a5-4f88-4604-818b-c45922efaced","actor":"admin","data":{"calls":1,"approval":"e47c5bfe-de59-42f4-8439-c892a0c3dee6"}}', NULL),
('21', E'\\x95a69bd6615475f74956a5bec7525ad4a7441a0e3a25ddd342a8908078df5a2a', '{"v":1,"position":21,"time":"2026-12-26T09:27:09.749Z","action":"consent.granted","call":"47f1b0ec-fc0b-4e42-81a4-f7da21d0cd8b","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","details":"RLIxwYzsZc-MisvcnIH2VTUNKmBxH_xF6i2JDyR53dU"}', '{"salt":"e97b9500-0033-4af0-bb61-5ef0b12b6351","actor":"admin","server":"notes","data":{"approval":"e47c5bfe-de59-42f4-8439-c892a0c3dee6"}}', NULL),
('22', E'\\xfe43ac8226279cf67174866e8bc61a793096679afca3dedcc5930bc45b42abd5', '{"v":1,"position":22,"time":"2026-12-26T09:27:09.803Z","action":"call.allowed","call":"47f1b0ec-fc0b-4e42-81a4-f7da21d0cd8b","began":"2026-12-26T09:27:09.650Z","actor":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","fingerprint":"v1:349c661836855d4013515c6ba222ce2003dea8363c843de3f1380fd3a7d43b37","decision":"allowed","effect":"approve","policyVersion":2,"approval":"e47c5bfe-de59-42f4-8439-c892a0c3dee6","rounds":1,"details":"NkO2T_E2KDXJiQaSHDgq4OC0xSxBoSkHWMIosllCesw"}', '{"salt":"4b3c33bf-414f-4418-a19a-bfff3f52517e","actor":"writer","server":"notes","client":"test-client 1.0.0","session":"XEG1-EA_3tsR7A5veCTN9QP0YTbALktx","method":"tools/call","tool":"publish","rules":["second-look"],"approvedBy":["admin"]}', NULL),
('23', E'\\x9e1f216eceedba5f519060d93820744690c3343296f012e861261a215d528654', '{"v":1,"position":23,"time":"2026-12-26T09:27:09.820Z","action":"call.finished","call":"47f1b0ec-fc0b-4e42-81a4-f7da21d0cd8b","began":"2026-12-26T09:27:09.650Z","actor":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","fingerprint":"v1:349c661836855d4013515c6ba222ce2003dea8363c843de3f1380fd3a7d43b37","decision":"allowed","effect":"approve","policyVersion":2,"approval":"e47c5bfe-de59-42f4-8439-c892a0c3dee6","rounds":1,"outcome":"ok","durationMs":8,"part":"result","bytes":59,"kept":"whole","details":"NiLlwaEXL6OWCKoMfBim2Ic3L8AYmRTJvhF53DGRge8","payload":"VqpazBD-MUo9h3kqlTovAVAtdE48plxytUGNL33T6Cs","stored":"3201dab317e5da6c807c79da79fe4bbb"}', '{"salt":"2eea5d65-67b4-400b-b1c5-520d74b0ae67","actor":"writer","server":"notes","client":"test-client 1.0.0","session":"XEG1-EA_3tsR7A5veCTN9QP0YTbALktx","method":"tools/call","tool":"publish","rules":["second-look"],"approvedBy":["admin"]}', E'\\x000084b243d995e6473fb3e7cc7cffd128a26a79b269e80571114f464d6eb632b022bfe92b54bf4c7267d1d99c1beb305598d5ce8001815b9d94e511eb47145f7ad8852bb6cb431b46f965b21a15c06a897340d441c5a505171e833125cb6af29ec51e91ce48425dabd455f544bfc9def387d84902342acf6c710425d214'),
('24', E'\\x70d77cf2c2d78bf7ee67cbcd6f79a45a3615e9287c7684c0b1e5e54feb5f3ccf', '{"v":1,"position":24,"time":"2026-12-26T09:27:10.054Z","action":"server.started","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","details":"4kNzvlCDpZc_bil34zBk7oH58GXLnvLL5ye81Vd8IZw"}', '{"salt":"7384498a-eae4-476b-b1c2-910059e101a6","server":"notes","data":{"sandbox":"none"}}', NULL),
('27', E'\\xce96fd740ed1d0502c6a4bbcc3d60d33ef1d3bec2e6dd4690cdf2bbe4476201f', '{"v":1,"position":27,"time":"2026-12-26T09:27:10.184Z","action":"audit.erased","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","erased":"payloads","before":27,"person":"e85327b0-a777-4d12-8f62-d116b89eedb5","details":"9xyCerDbDlsffOqfIGnz4Q8rYFks5B4m0SG9UmRYK5Q"}', '{"salt":"ea588e82-eb0e-43b8-a41b-6870db65e6c7","actor":"admin","data":{"user":"leaver"}}', NULL),
('25', E'\\xc0669aa5e0da6b73fcabedda2893b6d4387bfe7d707f7f9195dcdf212aced427', '{"v":1,"position":25,"time":"2026-12-26T09:27:10.059Z","action":"call.allowed","call":"30db8849-d2b5-4760-937d-f8815cd24e8d","began":"2026-12-26T09:27:09.895Z","actor":"e85327b0-a777-4d12-8f62-d116b89eedb5","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","fingerprint":"v1:8f65a3ddf44fc86b67175406fe0cbba21bef3d784cce13821edc3318bfb47404","decision":"allowed","effect":"allow","policyVersion":2,"rounds":1,"part":"arguments","bytes":26,"kept":"whole","details":"S0BLLE0GFuKpkHhGwsLygnkBP9zUzZj2yx5p1q6Ptu0","payload":"VOAMRXlps0JFYKSSXdCou1u68y7sF5jJG6nqh_5FI9Q","stored":"17cbd93ab82b8b356a61f6f6b2ce4a36"}', '{"salt":"7d893e7e-f197-4d5e-b349-fe48852531fb","actor":"leaver","server":"notes","client":"test-client 1.0.0","session":"5ec6l__E73Su_tfbRqp4aTjTwXXCYX19","method":"tools/call","tool":"read","rules":["everyone"]}', NULL),
('26', E'\\xdc0e4c3d6963d7db6ec17ab0c19287a1ba9ec1b5d49481f6b4718085cbfb0ea2', '{"v":1,"position":26,"time":"2026-12-26T09:27:10.066Z","action":"call.finished","call":"30db8849-d2b5-4760-937d-f8815cd24e8d","began":"2026-12-26T09:27:09.895Z","actor":"e85327b0-a777-4d12-8f62-d116b89eedb5","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","fingerprint":"v1:8f65a3ddf44fc86b67175406fe0cbba21bef3d784cce13821edc3318bfb47404","decision":"allowed","effect":"allow","policyVersion":2,"rounds":1,"outcome":"ok","durationMs":2,"part":"result","bytes":60,"kept":"whole","details":"PW0b1q2Ak8ScroghhnRCvoklRHcY63KvgkA7os5TACM","payload":"DlNhGmWduLhnaBhsBlW9PQvHSV_v2Nzw3BzpbephU5U","stored":"989e2139037f37f24f59679557115afe"}', '{"salt":"ecfa8a55-23b9-41f0-8019-0805a7a36ade","actor":"leaver","server":"notes","client":"test-client 1.0.0","session":"5ec6l__E73Su_tfbRqp4aTjTwXXCYX19","method":"tools/call","tool":"read","rules":["everyone"]}', NULL),
('28', E'\\x24dd36b90d069ad5cf09a74163cb6084466d1b89f7f6cd0b0ae092f9c94d7e05', '{"v":1,"position":28,"time":"2026-12-26T09:27:10.207Z","action":"token.revoke","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"J8GJH7M5T1zbTlyrUzLO2AQlPh1c1ETLbHDQDm3yleg"}', '{"salt":"fe9f4fd6-46a2-485c-a4f4-62707cfb6208","actor":"admin","data":{"change":"e9b1c02f-2122-481c-af10-272094090b3b","before":{"id":"d54c6d15-7eda-48c8-bd96-0f648ae07aec","user":"leaver","revoked":false},"after":{"id":"d54c6d15-7eda-48c8-bd96-0f648ae07aec","user":"leaver","revoked":true}}}', NULL),
('29', E'\\x550ca7b2ef97cafea0b67d07a63efd1c187b8e26c4844b215cff3081cfc19f55', '{"v":1,"position":29,"time":"2026-12-26T09:27:11.805Z","action":"catalog.import","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"mcA_GGhRbX61wQiG841QuYNdsN02n9lTL-D4uFKLhbE"}', '{"salt":"8de1a7c3-9e7d-46a8-afde-c7e9d0ce3147","actor":"admin","data":{"change":"423cc596-a797-48f1-86bc-022ea5005d0a","before":null,"after":{"run":"883fb35f-0766-4723-9bbc-fa78afdd0018","file":"crawl.jsonl"}}}', NULL),
('30', E'\\x5ab34792528a43dcde3319dbea967f7c978454a85726c959ef89a68202324c8d', '{"v":1,"position":30,"time":"2026-12-26T09:27:13.090Z","action":"audit.exported","actor":"263217b2-2e2a-439e-b0b6-512a6f17714b","details":"Ui7JXm5U8QXYKsrKIMHYUsJovbmyNFGQXOxMMPJjhyM"}', '{"salt":"1968ad23-14f9-49ce-b023-399b0a7e7b43","actor":"admin","data":{"payloads":true}}', NULL),
('31', E'\\x9d92bce1c7df6669e1f269fa2409e0b6552fb69263c15bc1a6a7201fdcc95ee4', '{"v":1,"position":31,"time":"2026-12-26T09:27:13.350Z","action":"server.stopped","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","details":"nM-2R2AdJzC81ejNXhS1AJhJVYgTt-2S_r2_wFSI3dY"}', '{"salt":"9078dcad-011f-4772-878e-f86d54e18ebf","server":"notes","data":{"cause":"was stopped"}}', NULL),
('32', E'\\x1ee8f6e621d62897275bd700908cc6975a35290d2876582ad36bab8a1a9bd6a8', '{"v":1,"position":32,"time":"2026-12-26T09:27:13.350Z","action":"server.stopped","server":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","details":"3i-E4R9zdDGvHv_SbvwO6b_vJveH8fqs5tC7F2ire3w"}', '{"salt":"725a708d-bc86-41db-a99f-690b3dc940a0","server":"notes","data":{"cause":"was stopped"}}', NULL),
('33', E'\\x114027486c3ec1de945b33fb9cc17416f697a433b81de663ee070aa5c7113c0f', '{"v":1,"position":33,"time":"2026-12-26T09:27:13.374Z","action":"gateway.stop","details":"4KJWRW4uezejjDilA-JlYOBGzMYiTMXNDVcz2jGUi5Y"}', '{"salt":"eafdf6bf-fadb-4633-80d4-42e6d7349dde","data":{}}', NULL);
INSERT INTO call_tallies (kind, hour, server, name, calls, denied, errors) VALUES
('duration', '2026-12-26 09:00:00+00', '', '10', '1', '0', '0'),
('duration', '2026-12-26 09:00:00+00', '', '', '1', '1', '0'),
('tool', '2026-12-26 09:00:00+00', 'notes', 'wipe', '1', '1', '0'),
('duration', '2026-12-26 09:00:00+00', '', '11', '1', '0', '0'),
('user', '2026-12-26 09:00:00+00', '', 'writer', '3', '1', '0'),
('tool', '2026-12-26 09:00:00+00', 'notes', 'publish', '1', '0', '0'),
('duration', '2026-12-26 09:00:00+00', '', '4', '1', '0', '0'),
('user', '2026-12-26 09:00:00+00', '', 'leaver', '1', '0', '0'),
('tool', '2026-12-26 09:00:00+00', 'notes', 'read', '2', '0', '0');
INSERT INTO calls (id, "time", actor, session, method, server, tool, decision, outcome, rules, events) VALUES
('09993f7c-e1ab-4192-bd72-1a56e5cb5f74', '2026-12-26 09:27:09.399+00', 'writer', 'XEG1-EA_3tsR7A5veCTN9QP0YTbALktx', 'tools/call', 'notes', 'read', 'allowed', 'ok', '{everyone}', '{15,16}'),
('a7637d60-6503-4340-8bec-a111ac833925', '2026-12-26 09:27:09.625+00', 'writer', 'XEG1-EA_3tsR7A5veCTN9QP0YTbALktx', 'tools/call', 'notes', 'wipe', 'denied', NULL, '{no-wiping}', '{17}'),
('47f1b0ec-fc0b-4e42-81a4-f7da21d0cd8b', '2026-12-26 09:27:09.65+00', 'writer', 'XEG1-EA_3tsR7A5veCTN9QP0YTbALktx', 'tools/call', 'notes', 'publish', 'allowed', 'ok', '{second-look}', '{18,22,23}'),
('30db8849-d2b5-4760-937d-f8815cd24e8d', '2026-12-26 09:27:09.895+00', 'leaver', '5ec6l__E73Su_tfbRqp4aTjTwXXCYX19', 'tools/call', 'notes', 'read', 'allowed', 'ok', '{everyone}', '{25,26}');
INSERT INTO catalog_claims (listing_id, version, status, is_latest, published_at, changed_at, observed_at, origin, launch_keys, claim) VALUES
('cc4dd1544aae40ee2880', '1.0.0', 'active', 'true', '2026-12-23 00:00:00+00', '2026-12-23 00:00:00+00', '2026-12-26 09:27:02.624+00', 'http://127.0.0.1:43679/v0.1/servers', '{npm:example-calendar}', '{"server":{"$schema":"https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json","name":"com.example/calendar","description":"Serves calendar","version":"1.0.0","icons":[],"packages":[{"registryType":"npm","identifier":"example-calendar","version":"1.0.0","transport":{"type":"stdio"},"runtimeArguments":[],"packageArguments":[],"environmentVariables":[]}],"remotes":[]},"kind":"server","isRepositoryVouched":false,"tools":[],"tags":[],"verifiedNamespace":"com.example"}'),
('9db5941a52d807a53da5', '1.0.0', 'active', 'true', '2026-12-23 00:00:00+00', '2026-12-23 00:00:00+00', '2026-12-26 09:27:02.624+00', 'http://127.0.0.1:43679/v0.1/servers', '{npm:example-maps}', '{"server":{"$schema":"https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json","name":"com.example/maps","description":"Serves maps","version":"1.0.0","icons":[],"packages":[{"registryType":"npm","identifier":"example-maps","version":"1.0.0","transport":{"type":"stdio"},"runtimeArguments":[],"packageArguments":[],"environmentVariables":[]}],"remotes":[]},"kind":"server","isRepositoryVouched":false,"tools":[],"tags":[],"verifiedNamespace":"com.example"}'),
('5821f8c6416f3d84d3d8', '1.0.0', 'active', 'true', '2026-12-23 00:00:00+00', '2026-12-23 00:00:00+00', '2026-12-26 09:27:02.624+00', 'http://127.0.0.1:43679/v0.1/servers', '{npm:example-weather}', '{"server":{"$schema":"https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json","name":"com.example/weather","description":"Serves weather","version":"1.0.0","icons":[],"packages":[{"registryType":"npm","identifier":"example-weather","version":"1.0.0","transport":{"type":"stdio"},"runtimeArguments":[],"packageArguments":[],"environmentVariables":[]}],"remotes":[]},"kind":"server","isRepositoryVouched":false,"tools":[],"tags":[],"verifiedNamespace":"com.example"}');
INSERT INTO catalog_entries (id, name, title, description, version, status, sources, launch_kind, launch, repository, is_listed, name_words, words, safety, quality, band, stars, downloads, is_enriched, start_test, scored_at, opened_at) VALUES
('9db5941a52d807a53da5', 'com.example/maps', NULL, 'Serves maps', '1.0.0', 'active', '{official-registry}', 'npm', 'example-maps@1.0.0', NULL, 'true', ' com example maps ', ' com example maps serves ', '85', '36', 'safe', NULL, NULL, 'false', NULL, '2026-12-26 09:27:12.045+00', NULL),
('cc4dd1544aae40ee2880', 'com.example/calendar', NULL, 'Serves calendar', '1.0.0', 'active', '{official-registry}', 'npm', 'example-calendar@1.0.0', NULL, 'true', ' com example calendar ', ' com example calendar serves ', '85', '36', 'safe', NULL, NULL, 'false', NULL, '2026-12-26 09:27:12.045+00', NULL),
('5821f8c6416f3d84d3d8', 'com.example/weather', NULL, 'Serves weather', '1.0.0', 'active', '{official-registry}', 'npm', 'example-weather@1.0.0', NULL, 'true', ' com example weather ', ' com example weather serves ', '85', '36', 'safe', NULL, NULL, 'false', NULL, '2026-12-26 09:27:12.045+00', NULL);
INSERT INTO catalog_listings (id, source, name, join_keys, entry_id, is_stale) VALUES
('9db5941a52d807a53da5', 'official-registry', 'com.example/maps', '{npm:example-maps}', '9db5941a52d807a53da5', 'false'),
('cc4dd1544aae40ee2880', 'official-registry', 'com.example/calendar', '{npm:example-calendar}', 'cc4dd1544aae40ee2880', 'false'),
('5821f8c6416f3d84d3d8', 'official-registry', 'com.example/weather', '{npm:example-weather}', '5821f8c6416f3d84d3d8', 'false');
INSERT INTO catalog_pages (id, run_id, page) VALUES
('1', '883fb35f-0766-4723-9bbc-fa78afdd0018', '{"source":"official-registry","format":"registry","origin":"http://127.0.0.1:43679/v0.1/servers","observedAt":"2026-12-26T09:27:02.624Z","rows":[{"server":{"$schema":"https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json","name":"com.example/calendar","description":"Serves calendar","version":"1.0.0","packages":[{"registryType":"npm","identifier":"example-calendar","version":"1.0.0","transport":{"type":"stdio"}}]},"_meta":{"io.modelcontextprotocol.registry/official":{"status":"active","publishedAt":"2026-12-23T00:00:00Z","updatedAt":"2026-12-23T00:00:00Z","isLatest":true}}},{"server":{"$schema":"https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json","name":"com.example/maps","description":"Serves maps","version":"1.0.0","packages":[{"registryType":"npm","identifier":"example-maps","version":"1.0.0","transport":{"type":"stdio"}}]},"_meta":{"io.modelcontextprotocol.registry/official":{"status":"active","publishedAt":"2026-12-23T00:00:00Z","updatedAt":"2026-12-23T00:00:00Z","isLatest":true}}},{"server":{"$schema":"https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json","name":"com.example/weather","description":"Serves weather","version":"1.0.0","packages":[{"registryType":"npm","identifier":"example-weather","version":"1.0.0","transport":{"type":"stdio"}}]},"_meta":{"io.modelcontextprotocol.registry/official":{"status":"active","publishedAt":"2026-12-23T00:00:00Z","updatedAt":"2026-12-23T00:00:00Z","isLatest":true}}}]}');
INSERT INTO catalog_runs (id, trigger, state, request, crawl, import, attempts, error, due_at, created_at, finished_at) VALUES
('883fb35f-0766-4723-9bbc-fa78afdd0018', 'upload', 'done', NULL, NULL, '{"rows":3,"added":3,"changed":0,"skipped":0,"unchanged":0,"problems":[]}', '1', NULL, '2026-12-26 09:27:11.741+00', '2026-12-26 09:27:11.741+00', '2026-12-26 09:27:12.127+00');
INSERT INTO curated_entries (kind, name, entry, revision) VALUES
('toolset', 'reading', '{"summary":"","servers":[],"tools":["notes__read"],"exclude":[],"descriptions":{},"compact":false}', '1');
INSERT INTO mcp_sessions (id, terms, used_at) VALUES
('XEG1-EA_3tsR7A5veCTN9QP0YTbALktx', '{"userId":"cfd2c2f7-edc1-4c6b-9581-ff77cefb17de","base":"","revision":"2025-11-25","facets":[],"client":"test-client 1.0.0"}', '2026-12-26 09:27:09.329+00');
INSERT INTO pins (server_id, subject, fingerprint, definition, accepted_at) VALUES
('395fc3ec-acd3-4c86-a3ae-77a185feacc8', 'instructions', 'v1:08f94ed01ceaeb8ec730062b303423edad925927ececb20a67c3b60aaa44b0cf', '{"instructions":""}', '2026-12-26 09:27:06.61+00'),
('395fc3ec-acd3-4c86-a3ae-77a185feacc8', 'tool', 'v1:8f65a3ddf44fc86b67175406fe0cbba21bef3d784cce13821edc3318bfb47404', '{"name":"read","description":"Reads a note.","inputSchema":{"type":"object"}}', '2026-12-26 09:27:06.61+00'),
('395fc3ec-acd3-4c86-a3ae-77a185feacc8', 'tool', 'v1:349c661836855d4013515c6ba222ce2003dea8363c843de3f1380fd3a7d43b37', '{"name":"publish","description":"Publishes a note.","inputSchema":{"type":"object"}}', '2026-12-26 09:27:06.61+00'),
('395fc3ec-acd3-4c86-a3ae-77a185feacc8', 'tool', 'v1:04fc8b455f32e2afef5ae609c5fce9d87f45cedff77e7a28b1adb0b379c4860f', '{"name":"wipe","description":"Deletes every note.","inputSchema":{"type":"object"}}', '2026-12-26 09:27:06.61+00'),
('395fc3ec-acd3-4c86-a3ae-77a185feacc8', 'tool', 'v1:933a966bcd8b6305310745e3c32f708124c87c20982b53738cdca6d3c2e61994', '{"name":"check","description":"Says whether its key is the given text, read backwards.","inputSchema":{"type":"object"}}', '2026-12-26 09:27:06.61+00'),
('654a30db-c71d-447a-a6e7-1ca8091e8b6c', 'instructions', 'v1:08f94ed01ceaeb8ec730062b303423edad925927ececb20a67c3b60aaa44b0cf', '{"instructions":""}', '2026-12-26 09:27:08.333+00'),
('654a30db-c71d-447a-a6e7-1ca8091e8b6c', 'tool', 'v1:8f65a3ddf44fc86b67175406fe0cbba21bef3d784cce13821edc3318bfb47404', '{"name":"read","description":"Reads a note.","inputSchema":{"type":"object"}}', '2026-12-26 09:27:08.333+00'),
('654a30db-c71d-447a-a6e7-1ca8091e8b6c', 'tool', 'v1:349c661836855d4013515c6ba222ce2003dea8363c843de3f1380fd3a7d43b37', '{"name":"publish","description":"Publishes a note.","inputSchema":{"type":"object"}}', '2026-12-26 09:27:08.333+00'),
('654a30db-c71d-447a-a6e7-1ca8091e8b6c', 'tool', 'v1:04fc8b455f32e2afef5ae609c5fce9d87f45cedff77e7a28b1adb0b379c4860f', '{"name":"wipe","description":"Deletes every note.","inputSchema":{"type":"object"}}', '2026-12-26 09:27:08.333+00'),
('654a30db-c71d-447a-a6e7-1ca8091e8b6c', 'tool', 'v1:933a966bcd8b6305310745e3c32f708124c87c20982b53738cdca6d3c2e61994', '{"name":"check","description":"Says whether its key is the given text, read backwards.","inputSchema":{"type":"object"}}', '2026-12-26 09:27:08.333+00');
INSERT INTO policy_versions (version, origin, author, comment, text, created_at) VALUES
('1', 'starter', 'starter policy', NULL, 'rules:
  - id: everyone
    effect: allow

  - id: risky-servers
    effect: deny
    bands: [risk]
    reason: the server''s Safety score is in the risk band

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
    reason: a server may use the client''s model only once that is granted

  - id: no-url-elicitation
    effect: deny
    elicitation: [url]
    reason: a server may send people to a web page only once that is granted

  - id: no-roots-in-sandboxes
    effect: deny
    methods: [roots/list]
    sandboxed: true
    reason: a sandboxed server has no use for the client''s folder names
', '2026-12-26 09:27:00.715+00'),
('2', 'api', 'admin', 'Guard the notes', 'rules:
  - { id: everyone, effect: allow }
  - { id: no-wiping, effect: deny, tools: [wipe] }
  - { id: second-look, effect: approve, tools: [publish] }
', '2026-12-26 09:27:08.444+00');
INSERT INTO scans (server_id, revision, state, result, result_at, score_due_at, test_due_at) VALUES
('395fc3ec-acd3-4c86-a3ae-77a185feacc8', '1', E'{"target":{"serverId":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","name":"notes","source":{"kind":"command","reference":"node"},"args":["--input-type=module","--eval","// The server whose tools the kept databases have pinned, so its definitions must not change.\\nimport { createInterface } from ''node:readline'';\\n\\nconst { KEY = '''', WORDING = ''Reads a note.'' } = process.env;\\nconst tool = (name, description) => ({ name, description, inputSchema: { type: ''object'' } });\\nconst tools = [\\n  tool(''read'', WORDING),\\n  tool(''publish'', ''Publishes a note.''),\\n  tool(''wipe'', ''Deletes every note.''),\\n  tool(''check'', ''Says whether its key is the given text, read backwards.''),\\n];\\n\\nconst handlers = {\\n  initialize: ({ protocolVersion }) => ({\\n    protocolVersion,\\n    capabilities: { tools: {} },\\n    serverInfo: { name: ''notes'', version: ''1.0.0'' },\\n  }),\\n  ping: () => ({}),\\n  ''tools/list'': () => ({ tools }),\\n  ''tools/call''({ name, arguments: { text } }) {\\n    const answer = name === ''check'' ? KEY === text.split('''').reverse().join('''') : text;\\n    return { content: [{ type: ''text'', text: name + '': '' + answer }] };\\n  },\\n};\\n\\nfor await (const line of createInterface({ input: process.stdin })) {\\n  const { id, method, params } = JSON.parse(line);\\n  const reply = handlers[method]\\n    ? { result: handlers[method](params) }\\n    : { error: { code: -32601, message: ''Method not found'' } };\\n  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: ''2.0'', id, ...reply }));\\n}\\n"],"installScripts":false,"listed":{"tools":[{"name":"read","description":"Reads a note.","inputSchema":{"type":"object"}},{"name":"publish","description":"Publishes a note.","inputSchema":{"type":"object"}},{"name":"wipe","description":"Deletes every note.","inputSchema":{"type":"object"}},{"name":"check","description":"Says whether its key is the given text, read backwards.","inputSchema":{"type":"object"}}],"prompts":[],"resources":0}},"basis":"d4878ba2af1836935b971a6897784ba1599dfe0b9bccd5991694daea5407060c","isDemanded":false,"request":1,"failures":0,"scannedAt":"2026-12-26T09:27:07.298Z"}', E'{"serverId":"395fc3ec-acd3-4c86-a3ae-77a185feacc8","source":{"kind":"command","reference":"node"},"version":null,"identified":true,"safety":null,"quality":null,"vulnerabilities":null,"installScripts":null,"facts":[],"startTest":null,"lint":{"score":65,"grade":"D","tokens":88,"dimensions":{"contextCost":100,"toolSurface":100,"naming":74,"descriptions":8,"schemaClarity":100,"safetySemantics":28},"tools":[{"name":"read","tokens":20},{"name":"publish","tokens":20},{"name":"wipe","tokens":20},{"name":"check","tokens":28}],"findings":[{"rule":"no-annotations","category":"design","severity":"medium","tool":"read","message":"The tool has neither readOnlyHint nor destructiveHint.","fix":"Set readOnlyHint, and destructiveHint on tools that write.","pointer":"/tools/0"},{"rule":"no-annotations","category":"design","severity":"medium","tool":"publish","message":"The tool has neither readOnlyHint nor destructiveHint.","fix":"Set readOnlyHint, and destructiveHint on tools that write.","pointer":"/tools/1"},{"rule":"no-annotations","category":"design","severity":"medium","tool":"wipe","message":"The tool has neither readOnlyHint nor destructiveHint.","fix":"Set readOnlyHint, and destructiveHint on tools that write.","pointer":"/tools/2"},{"rule":"no-annotations","category":"design","severity":"medium","tool":"check","message":"The tool has neither readOnlyHint nor destructiveHint.","fix":"Set readOnlyHint, and destructiveHint on tools that write.","pointer":"/tools/3"},{"rule":"unmarked-destructive","category":"design","severity":"medium","tool":"wipe","message":"The name says \\"wipe\\", but destructiveHint is not true.","fix":"Set destructiveHint to true, and readOnlyHint to false.","pointer":"/tools/2"},{"rule":"vague-name","category":"design","severity":"low","tool":"read","message":"The name does not say what the tool acts on.","fix":"Name the action and its object, as in \\"search_invoices\\".","pointer":"/tools/0"},{"rule":"thin-description","category":"design","severity":"low","tool":"read","message":"The description is only \\"Reads a note.\\".","fix":"Add when to use the tool, and what it needs.","pointer":"/tools/0"},{"rule":"thin-description","category":"design","severity":"low","tool":"publish","message":"The description is only \\"Publishes a note.\\".","fix":"Add when to use the tool, and what it needs.","pointer":"/tools/1"},{"rule":"thin-description","category":"design","severity":"low","tool":"wipe","message":"The description is only \\"Deletes every note.\\".","fix":"Add when to use the tool, and what it needs.","pointer":"/tools/2"},{"rule":"no-return-description","category":"design","severity":"low","tool":"read","message":"Neither the description nor an outputSchema says what comes back.","fix":"Add a sentence that starts \\"Returns\\", or an outputSchema.","pointer":"/tools/0"},{"rule":"no-return-description","category":"design","severity":"low","tool":"publish","message":"Neither the description nor an outputSchema says what comes back.","fix":"Add a sentence that starts \\"Returns\\", or an outputSchema.","pointer":"/tools/1"},{"rule":"no-return-description","category":"design","severity":"low","tool":"wipe","message":"Neither the description nor an outputSchema says what comes back.","fix":"Add a sentence that starts \\"Returns\\", or an outputSchema.","pointer":"/tools/2"},{"rule":"no-return-description","category":"design","severity":"low","tool":"check","message":"Neither the description nor an outputSchema says what comes back.","fix":"Add a sentence that starts \\"Returns\\", or an outputSchema.","pointer":"/tools/3"},{"rule":"no-failure-guidance","category":"design","severity":"low","tool":"read","message":"The description does not say what happens when the call fails.","fix":"Say how the tool fails and what to do then.","pointer":"/tools/0"},{"rule":"no-failure-guidance","category":"design","severity":"low","tool":"publish","message":"The description does not say what happens when the call fails.","fix":"Say how the tool fails and what to do then.","pointer":"/tools/1"},{"rule":"no-failure-guidance","category":"design","severity":"low","tool":"wipe","message":"The description does not say what happens when the call fails.","fix":"Say how the tool fails and what to do then.","pointer":"/tools/2"},{"rule":"no-failure-guidance","category":"design","severity":"low","tool":"check","message":"The description does not say what happens when the call fails.","fix":"Say how the tool fails and what to do then.","pointer":"/tools/3"}]},"changes":null,"scannedAt":"2026-12-26T09:27:07.298Z"}', '2026-12-26 09:27:07.302+00', '2026-12-27 09:27:07.298+00', NULL),
('654a30db-c71d-447a-a6e7-1ca8091e8b6c', '1', E'{"target":{"serverId":"654a30db-c71d-447a-a6e7-1ca8091e8b6c","name":"stored","source":{"kind":"command","reference":"node"},"args":["--input-type=module","--eval","// The server whose tools the kept databases have pinned, so its definitions must not change.\\nimport { createInterface } from ''node:readline'';\\n\\nconst { KEY = '''', WORDING = ''Reads a note.'' } = process.env;\\nconst tool = (name, description) => ({ name, description, inputSchema: { type: ''object'' } });\\nconst tools = [\\n  tool(''read'', WORDING),\\n  tool(''publish'', ''Publishes a note.''),\\n  tool(''wipe'', ''Deletes every note.''),\\n  tool(''check'', ''Says whether its key is the given text, read backwards.''),\\n];\\n\\nconst handlers = {\\n  initialize: ({ protocolVersion }) => ({\\n    protocolVersion,\\n    capabilities: { tools: {} },\\n    serverInfo: { name: ''notes'', version: ''1.0.0'' },\\n  }),\\n  ping: () => ({}),\\n  ''tools/list'': () => ({ tools }),\\n  ''tools/call''({ name, arguments: { text } }) {\\n    const answer = name === ''check'' ? KEY === text.split('''').reverse().join('''') : text;\\n    return { content: [{ type: ''text'', text: name + '': '' + answer }] };\\n  },\\n};\\n\\nfor await (const line of createInterface({ input: process.stdin })) {\\n  const { id, method, params } = JSON.parse(line);\\n  const reply = handlers[method]\\n    ? { result: handlers[method](params) }\\n    : { error: { code: -32601, message: ''Method not found'' } };\\n  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: ''2.0'', id, ...reply }));\\n}\\n"],"installScripts":false,"listed":{"tools":[{"name":"read","description":"Reads a note.","inputSchema":{"type":"object"}},{"name":"publish","description":"Publishes a note.","inputSchema":{"type":"object"}},{"name":"wipe","description":"Deletes every note.","inputSchema":{"type":"object"}},{"name":"check","description":"Says whether its key is the given text, read backwards.","inputSchema":{"type":"object"}}],"prompts":[],"resources":0}},"basis":"d4878ba2af1836935b971a6897784ba1599dfe0b9bccd5991694daea5407060c","isDemanded":false,"request":1,"failures":0,"scannedAt":"2026-12-26T09:27:08.413Z"}', E'{"serverId":"654a30db-c71d-447a-a6e7-1ca8091e8b6c","source":{"kind":"command","reference":"node"},"version":null,"identified":true,"safety":null,"quality":null,"vulnerabilities":null,"installScripts":null,"facts":[],"startTest":null,"lint":{"score":65,"grade":"D","tokens":88,"dimensions":{"contextCost":100,"toolSurface":100,"naming":74,"descriptions":8,"schemaClarity":100,"safetySemantics":28},"tools":[{"name":"read","tokens":20},{"name":"publish","tokens":20},{"name":"wipe","tokens":20},{"name":"check","tokens":28}],"findings":[{"rule":"no-annotations","category":"design","severity":"medium","tool":"read","message":"The tool has neither readOnlyHint nor destructiveHint.","fix":"Set readOnlyHint, and destructiveHint on tools that write.","pointer":"/tools/0"},{"rule":"no-annotations","category":"design","severity":"medium","tool":"publish","message":"The tool has neither readOnlyHint nor destructiveHint.","fix":"Set readOnlyHint, and destructiveHint on tools that write.","pointer":"/tools/1"},{"rule":"no-annotations","category":"design","severity":"medium","tool":"wipe","message":"The tool has neither readOnlyHint nor destructiveHint.","fix":"Set readOnlyHint, and destructiveHint on tools that write.","pointer":"/tools/2"},{"rule":"no-annotations","category":"design","severity":"medium","tool":"check","message":"The tool has neither readOnlyHint nor destructiveHint.","fix":"Set readOnlyHint, and destructiveHint on tools that write.","pointer":"/tools/3"},{"rule":"unmarked-destructive","category":"design","severity":"medium","tool":"wipe","message":"The name says \\"wipe\\", but destructiveHint is not true.","fix":"Set destructiveHint to true, and readOnlyHint to false.","pointer":"/tools/2"},{"rule":"vague-name","category":"design","severity":"low","tool":"read","message":"The name does not say what the tool acts on.","fix":"Name the action and its object, as in \\"search_invoices\\".","pointer":"/tools/0"},{"rule":"thin-description","category":"design","severity":"low","tool":"read","message":"The description is only \\"Reads a note.\\".","fix":"Add when to use the tool, and what it needs.","pointer":"/tools/0"},{"rule":"thin-description","category":"design","severity":"low","tool":"publish","message":"The description is only \\"Publishes a note.\\".","fix":"Add when to use the tool, and what it needs.","pointer":"/tools/1"},{"rule":"thin-description","category":"design","severity":"low","tool":"wipe","message":"The description is only \\"Deletes every note.\\".","fix":"Add when to use the tool, and what it needs.","pointer":"/tools/2"},{"rule":"no-return-description","category":"design","severity":"low","tool":"read","message":"Neither the description nor an outputSchema says what comes back.","fix":"Add a sentence that starts \\"Returns\\", or an outputSchema.","pointer":"/tools/0"},{"rule":"no-return-description","category":"design","severity":"low","tool":"publish","message":"Neither the description nor an outputSchema says what comes back.","fix":"Add a sentence that starts \\"Returns\\", or an outputSchema.","pointer":"/tools/1"},{"rule":"no-return-description","category":"design","severity":"low","tool":"wipe","message":"Neither the description nor an outputSchema says what comes back.","fix":"Add a sentence that starts \\"Returns\\", or an outputSchema.","pointer":"/tools/2"},{"rule":"no-return-description","category":"design","severity":"low","tool":"check","message":"Neither the description nor an outputSchema says what comes back.","fix":"Add a sentence that starts \\"Returns\\", or an outputSchema.","pointer":"/tools/3"},{"rule":"no-failure-guidance","category":"design","severity":"low","tool":"read","message":"The description does not say what happens when the call fails.","fix":"Say how the tool fails and what to do then.","pointer":"/tools/0"},{"rule":"no-failure-guidance","category":"design","severity":"low","tool":"publish","message":"The description does not say what happens when the call fails.","fix":"Say how the tool fails and what to do then.","pointer":"/tools/1"},{"rule":"no-failure-guidance","category":"design","severity":"low","tool":"wipe","message":"The description does not say what happens when the call fails.","fix":"Say how the tool fails and what to do then.","pointer":"/tools/2"},{"rule":"no-failure-guidance","category":"design","severity":"low","tool":"check","message":"The description does not say what happens when the call fails.","fix":"Say how the tool fails and what to do then.","pointer":"/tools/3"}]},"changes":null,"scannedAt":"2026-12-26T09:27:08.413Z"}', '2026-12-26 09:27:08.414+00', '2026-12-27 09:27:08.413+00', NULL);
INSERT INTO secrets (name, ciphertext, updated_at) VALUES
('notes-key', E'\\x000045cfbdd90d11e295881610fceb91966fd79decff5c0d591575e569206d8c115e219f92a74d4a7c3fe5d7245284ba04c84c8d3b63cd2f68e2', '2026-12-26 09:27:02.694+00');
INSERT INTO servers (id, name, managed_by, active, enabled, revision, spec, source, installation, survey, surveyed_with, grants, classes, created_at) VALUES
('395fc3ec-acd3-4c86-a3ae-77a185feacc8', 'notes', 'config', 'true', 'true', '1', NULL, NULL, NULL, '{"legacy":{"era":"legacy","hello":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"notes","version":"1.0.0"}},"tools":{"items":[{"name":"read","description":"Reads a note.","inputSchema":{"type":"object"}},{"name":"publish","description":"Publishes a note.","inputSchema":{"type":"object"}},{"name":"wipe","description":"Deletes every note.","inputSchema":{"type":"object"}},{"name":"check","description":"Says whether its key is the given text, read backwards.","inputSchema":{"type":"object"}}],"extras":{},"faults":[]},"prompts":{"items":[],"extras":{},"faults":[]},"resources":{"items":[],"extras":{},"faults":[]},"resourceTemplates":{"items":[],"extras":{},"faults":[]}}}', 'cfc8b916879c75ad43f23128d9c079358cc8a63c332295cfd23d4b73b33b80c6', NULL, '[]', '2026-12-26 09:27:05.615+00'),
('654a30db-c71d-447a-a6e7-1ca8091e8b6c', 'stored', 'api', 'true', 'true', '1', E'{"command":"node","installScripts":false,"args":["--input-type=module","--eval","// The server whose tools the kept databases have pinned, so its definitions must not change.\\nimport { createInterface } from ''node:readline'';\\n\\nconst { KEY = '''', WORDING = ''Reads a note.'' } = process.env;\\nconst tool = (name, description) => ({ name, description, inputSchema: { type: ''object'' } });\\nconst tools = [\\n  tool(''read'', WORDING),\\n  tool(''publish'', ''Publishes a note.''),\\n  tool(''wipe'', ''Deletes every note.''),\\n  tool(''check'', ''Says whether its key is the given text, read backwards.''),\\n];\\n\\nconst handlers = {\\n  initialize: ({ protocolVersion }) => ({\\n    protocolVersion,\\n    capabilities: { tools: {} },\\n    serverInfo: { name: ''notes'', version: ''1.0.0'' },\\n  }),\\n  ping: () => ({}),\\n  ''tools/list'': () => ({ tools }),\\n  ''tools/call''({ name, arguments: { text } }) {\\n    const answer = name === ''check'' ? KEY === text.split('''').reverse().join('''') : text;\\n    return { content: [{ type: ''text'', text: name + '': '' + answer }] };\\n  },\\n};\\n\\nfor await (const line of createInterface({ input: process.stdin })) {\\n  const { id, method, params } = JSON.parse(line);\\n  const reply = handlers[method]\\n    ? { result: handlers[method](params) }\\n    : { error: { code: -32601, message: ''Method not found'' } };\\n  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: ''2.0'', id, ...reply }));\\n}\\n"],"env":{"KEY":"${secret:notes-key}"},"headers":{},"mounts":[],"egress":[],"limits":{"memoryMb":512,"cpus":1,"processes":256,"scratchMb":256},"instances":"per-user","validate":true,"classes":{},"acceptChanges":"never","timeouts":{"startSeconds":45,"callSeconds":300,"callCeilingSeconds":3600,"idleSeconds":600,"recheckSeconds":900}}', NULL, NULL, '{"legacy":{"era":"legacy","hello":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"notes","version":"1.0.0"}},"tools":{"items":[{"name":"read","description":"Reads a note.","inputSchema":{"type":"object"}},{"name":"publish","description":"Publishes a note.","inputSchema":{"type":"object"}},{"name":"wipe","description":"Deletes every note.","inputSchema":{"type":"object"}},{"name":"check","description":"Says whether its key is the given text, read backwards.","inputSchema":{"type":"object"}}],"extras":{},"faults":[]},"prompts":{"items":[],"extras":{},"faults":[]},"resources":{"items":[],"extras":{},"faults":[]},"resourceTemplates":{"items":[],"extras":{},"faults":[]}}}', 'cfc8b916879c75ad43f23128d9c079358cc8a63c332295cfd23d4b73b33b80c6', '{api.example.com}', '[]', '2026-12-26 09:27:06.695+00');
INSERT INTO settings (key, value) VALUES
('keyring', 'LShkiAu8I6H9Rf8ox5OzQKe0dcpevaFsXG8+uPJVz+KbDAfPcWgepwGzMzpTvKw2THL0Dg/zEOBWzJjS'),
('signing-key-check', 'fc72a5c5c1c602b4ed99eef590498705f6ddf453bb81dc39de28715f2cbf40d4'),
('first-start', '2026-12-26T09:27:00.962Z');
INSERT INTO tokens (id, user_id, kind, hash, created_at, expires_at, revoked_at, name, servers, client_id, endpoint, grant_id, last_used_at) VALUES
('95bad758-38e6-4c22-92dc-d1bab84f3ee8', 'e3d469a5-36c5-488c-b80b-599acd6f1a97', 'mcp', '01bb4cb684728b50def0dee5215750da6d191b9e121dbacbb5b6b561ce16d3c2', '2026-12-26 09:27:00.916+00', '2027-03-26 09:27:00.911+00', NULL, NULL, '{}', NULL, NULL, NULL, NULL),
('4370af57-0230-43a8-9b33-8843581072b2', '263217b2-2e2a-439e-b0b6-512a6f17714b', 'sign-in', '5917e63037b222216a47c1eba80ae821a24c72a007d34fa0c5abb465eab23b79', '2026-12-26 09:27:00.928+00', '2026-12-27 09:27:00.928+00', NULL, NULL, '{}', NULL, NULL, NULL, NULL),
('be640fb6-f540-4002-80a7-2b5609fc1517', 'cfd2c2f7-edc1-4c6b-9581-ff77cefb17de', 'mcp', '10494a76c2f28b196c24523d365529d5aa1e9b7e2a2a5b1394e9525768cac968', '2026-12-26 09:27:09.197+00', NULL, NULL, NULL, '{}', NULL, NULL, NULL, '2026-12-26 09:27:09.295+00'),
('d54c6d15-7eda-48c8-bd96-0f648ae07aec', 'e85327b0-a777-4d12-8f62-d116b89eedb5', 'mcp', 'b0a31863dbe373fdef5e37bc3be9d256268bcc6c53515516e9a10664a62b306e', '2026-12-26 09:27:09.252+00', NULL, '2026-12-26 09:27:10.211+00', NULL, '{}', NULL, NULL, NULL, '2026-12-26 09:27:09.847+00');
INSERT INTO users (id, name, groups, roles, created_at, disabled, revision, notes, password_hash, issuer, subject, email, claimed_groups, last_sign_in_at) VALUES
('263217b2-2e2a-439e-b0b6-512a6f17714b', 'admin', '{}', '{admin}', '2026-12-26 09:27:00.738+00', 'false', '1', '0', NULL, NULL, NULL, NULL, '{}', NULL),
('e3d469a5-36c5-488c-b80b-599acd6f1a97', 'me', '{}', '{}', '2026-12-26 09:27:00.904+00', 'false', '1', '0', NULL, NULL, NULL, NULL, '{}', NULL),
('cfd2c2f7-edc1-4c6b-9581-ff77cefb17de', 'writer', '{editors}', '{}', '2026-12-26 09:27:09.151+00', 'false', '1', '0', '$scrypt$ln=15,r=8,p=3$7fBrChbtKP5JMiL9ZPMPxg$aDVfyrlMTrGAxhMLFDhjwrXLEN5hA5A5IeA4nxXO3Hc', NULL, NULL, NULL, '{}', NULL),
('e85327b0-a777-4d12-8f62-d116b89eedb5', 'leaver', '{}', '{}', '2026-12-26 09:27:09.239+00', 'false', '1', '0', NULL, NULL, NULL, NULL, '{}', NULL);
SELECT setval('audit_pending_id_seq', 31);
SELECT setval('catalog_pages_id_seq', 1);
