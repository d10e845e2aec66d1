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
