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
