-- CreateTable
CREATE TABLE "targets" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "revision" SERIAL NOT NULL,
    "settings" BYTEA NOT NULL,

    CONSTRAINT "targets_pkey" PRIMARY KEY ("kind","name")
);
