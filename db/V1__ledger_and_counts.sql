-- Times are milliseconds since 1970. A fingerprint or token is a 64-bit hash.

CREATE TABLE folder (
  name      VARCHAR PRIMARY KEY,
  role      VARCHAR NOT NULL,
  label     VARCHAR,
  validity  BIGINT NOT NULL,
  floor_uid BIGINT NOT NULL,
  looked_at BIGINT NOT NULL,
  version   VARCHAR
);

-- Where each message lies now.
CREATE TABLE copy (
  folder      VARCHAR NOT NULL,
  uid         BIGINT NOT NULL,
  fingerprint BIGINT NOT NULL,
  flags       INT NOT NULL,
  PRIMARY KEY (folder, uid)
);
CREATE INDEX copy_by_message ON copy (fingerprint);

CREATE TABLE message (
  fingerprint BIGINT PRIMARY KEY,
  place       VARCHAR,
  placer      VARCHAR NOT NULL,
  verdict     VARCHAR
);

-- The few messages that still await a verdict or a lesson.
CREATE TABLE agenda (
  fingerprint    BIGINT PRIMARY KEY,
  awaits_verdict BOOLEAN NOT NULL,
  due_label      VARCHAR,
  due_reason     VARCHAR,
  due_since      BIGINT,
  due_from       VARCHAR
);

-- Verdicts, moves, corrections and undos. store/HistoryTable drops sender and subject in time,
-- and later the row.
CREATE TABLE history (
  happened_at      BIGINT NOT NULL,
  event            VARCHAR NOT NULL,
  fingerprint      BIGINT NOT NULL,
  from_label       VARCHAR NOT NULL,
  label            VARCHAR NOT NULL,
  folder           VARCHAR NOT NULL,
  spam_probability DOUBLE PRECISION,
  overrule         VARCHAR NOT NULL,
  sender           VARCHAR,
  subject          VARCHAR,
  marked_read      BOOLEAN NOT NULL,
  id               BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY
);
CREATE INDEX history_by_time ON history (happened_at DESC, id DESC);
CREATE INDEX history_by_message ON history (fingerprint);

-- Moves that are decided and not yet known to be whole. Each starts with its row of the history.
CREATE TABLE intent (
  happened_at      BIGINT NOT NULL,
  event            VARCHAR NOT NULL,
  fingerprint      BIGINT NOT NULL,
  from_label       VARCHAR NOT NULL,
  label            VARCHAR NOT NULL,
  folder           VARCHAR NOT NULL,
  spam_probability DOUBLE PRECISION,
  overrule         VARCHAR NOT NULL,
  sender           VARCHAR,
  subject          VARCHAR,
  marked_read      BOOLEAN NOT NULL,
  source           VARCHAR NOT NULL,
  source_role      VARCHAR NOT NULL,
  validity         BIGINT NOT NULL,
  uid              BIGINT NOT NULL,
  flags            INT NOT NULL,
  corrects         BOOLEAN NOT NULL,
  stage            VARCHAR NOT NULL,
  twin_uid         BIGINT NOT NULL,
  PRIMARY KEY (source, validity, uid)
);

-- How far a sweep has come, until it ends.
CREATE TABLE sweep (
  validity      BIGINT NOT NULL,
  lowest_uid    BIGINT NOT NULL,
  since         BIGINT NOT NULL,
  includes_read BOOLEAN NOT NULL,
  started_at    BIGINT NOT NULL
);

-- The time up to which digests have listed what went to Junk.
CREATE TABLE digest (listed_until BIGINT NOT NULL);
INSERT INTO digest VALUES (0);

-- When a copy of a message was last found gone. store/Departures forgets the message in time.
CREATE TABLE departure (
  fingerprint BIGINT PRIMARY KEY,
  left_at     BIGINT NOT NULL
);

-- How many events of the history have been forgotten, and how many lessons have left their table.
CREATE TABLE forgotten (
  kind   VARCHAR NOT NULL,
  label  VARCHAR NOT NULL,
  amount BIGINT NOT NULL,
  PRIMARY KEY (kind, label)
);

-- An address that the owner wrote to or junked, or the Message-ID of a letter. Time 0 is never.
CREATE TABLE contact (
  hash       BIGINT PRIMARY KEY,
  written_at BIGINT NOT NULL,
  junked_at  BIGINT NOT NULL,
  is_owner   BOOLEAN NOT NULL
);

-- The columns from turn on are its imprint, and null until it is weighed.
-- A retired drag stays here for its sender, with no scheme, no imprint and no tokens.
CREATE TABLE lesson (
  id            BIGINT PRIMARY KEY,
  fingerprint   BIGINT NOT NULL UNIQUE,
  sender        BIGINT NOT NULL,
  label         VARCHAR NOT NULL,
  reason        VARCHAR NOT NULL,
  scheme        VARCHAR,
  replayed      BOOLEAN NOT NULL DEFAULT FALSE,
  turn          BIGINT,
  counted_as    VARCHAR,
  weight        INT,
  score         DOUBLE PRECISION,
  folder        VARCHAR,
  folder_weight INT,
  sketched      BOOLEAN,
  best_folder   VARCHAR,
  best_lead     DOUBLE PRECISION,
  copy_holder   VARCHAR,
  rival         VARCHAR
);
CREATE INDEX lesson_by_scheme ON lesson (scheme, turn);
CREATE INDEX lesson_by_sender ON lesson (sender, reason);

-- All that is left of any other retired lesson.
CREATE TABLE retired_lesson (
  fingerprint BIGINT PRIMARY KEY,
  label       VARCHAR NOT NULL,
  reason      VARCHAR NOT NULL
);

-- Apart from the lesson, so that a new weight does not rewrite them. store/Dictionary has the format.
CREATE TABLE lesson_tokens (
  lesson     BIGINT PRIMARY KEY,
  dictionary INT NOT NULL,
  numbers    VARBINARY NOT NULL
);
CREATE INDEX lesson_tokens_by_dictionary ON lesson_tokens (dictionary);

-- The tokens that one lesson added to a dictionary. Odd dictionaries are for spam.
CREATE TABLE dictionary_part (
  dictionary INT NOT NULL,
  part       INT NOT NULL,
  tokens     VARBINARY NOT NULL,
  PRIMARY KEY (dictionary, part)
);

CREATE TABLE setup (
  name          VARCHAR NOT NULL, -- the tokenizer, classifier and folders that made the counts
  mailbox       VARCHAR NOT NULL, -- the user and host whose UIDs the tables hold
  compact_bytes BIGINT NOT NULL,  -- the size of this file when it was last compacted
  commits       BIGINT NOT NULL   -- noted outside this file too, so that a loss of some shows
);
INSERT INTO setup VALUES ('', '', 0, 0);

-- The next two tables always equal the sum of the lessons, each times its weight.
-- The tuned classifier has one set of classes to tell spam, and another to choose a folder.
CREATE TABLE class_count (
  id            INT PRIMARY KEY,
  label         VARCHAR NOT NULL,
  among_folders BOOLEAN NOT NULL,
  messages      BIGINT NOT NULL,
  field_totals  BIGINT ARRAY NOT NULL
);

-- A token's count is the sum of its changes in the rows of its class; store/CountBatch has the
-- format. With a row for each token, one lesson would rewrite a page for each of its tokens.
CREATE TABLE word_count (
  id      BIGINT PRIMARY KEY,
  class   INT NOT NULL,
  changes VARBINARY NOT NULL
);
