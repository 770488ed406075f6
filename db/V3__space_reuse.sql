-- From this format on, lesson.reason can be DRAGGED_REFILED; see model/LabelSource.

-- The file reuses its free space, and is not compacted.
ALTER TABLE setup DROP COLUMN compact_bytes;

-- H2 would write the open transaction to the file after every 32 generated values.
ALTER TABLE history ALTER COLUMN id DROP IDENTITY;
