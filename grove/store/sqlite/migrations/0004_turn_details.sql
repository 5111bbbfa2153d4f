-- What a log shows about a turn besides its words, as JSON. Null where it shows nothing.

ALTER TABLE turns ADD COLUMN detail TEXT;
