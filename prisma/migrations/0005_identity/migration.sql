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
