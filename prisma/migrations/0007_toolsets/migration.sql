-- CreateTable
CREATE TABLE "curated_entries" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "entry" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,

    CONSTRAINT "curated_entries_pkey" PRIMARY KEY ("kind","name")
);
