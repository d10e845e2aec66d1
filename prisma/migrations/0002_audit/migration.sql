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
