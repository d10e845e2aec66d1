-- CreateTable
CREATE TABLE "calls" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL,
    "actor" TEXT NOT NULL,
    "actor_id" UUID NOT NULL,
    "client" TEXT,
    "session" TEXT,
    "method" TEXT NOT NULL,
    "server" TEXT,
    "server_id" UUID,
    "tool" TEXT,
    "target" TEXT,
    "fingerprint" TEXT,
    "safety_score" INTEGER,
    "arguments" TEXT,
    "arguments_truncated" BOOLEAN NOT NULL,
    "decision" TEXT NOT NULL,
    "reason" TEXT,
    "rules" TEXT[],
    "confirmed_by" TEXT,
    "rounds" INTEGER NOT NULL,
    "outcome" TEXT,
    "duration_ms" INTEGER,

    CONSTRAINT "calls_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "egress_attempts" (
    "id" BIGSERIAL NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL,
    "server_id" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "port" INTEGER NOT NULL,
    "allowed" BOOLEAN NOT NULL,
    "reason" TEXT,
    "count" INTEGER NOT NULL,

    CONSTRAINT "egress_attempts_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "calls_seq_key" ON "calls"("seq");

-- CreateIndex
CREATE INDEX "calls_time_idx" ON "calls"("time");

-- CreateIndex
CREATE INDEX "calls_actor_seq_idx" ON "calls"("actor", "seq");

-- CreateIndex
CREATE INDEX "calls_server_seq_idx" ON "calls"("server", "seq");

-- CreateIndex
CREATE INDEX "egress_attempts_server_id_time_idx" ON "egress_attempts"("server_id", "time");
