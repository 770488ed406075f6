-- Fails halfway, after a change that H2 cannot roll back.
DROP TABLE word_count;
ALTER TABLE no_such_table ADD COLUMN note VARCHAR;
