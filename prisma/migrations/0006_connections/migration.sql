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
