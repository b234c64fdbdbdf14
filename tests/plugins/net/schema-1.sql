PRAGMA application_id = 1383034733;
PRAGMA user_version = 1;
CREATE TABLE server (referee TEXT NOT NULL, uptime REAL NOT NULL);
INSERT INTO server VALUES ('Words', 5000.0);
CREATE TABLE rooms (
    name TEXT PRIMARY KEY,
    referee TEXT NOT NULL,
    seats TEXT NOT NULL,
    revision INTEGER NOT NULL,
    oldest_fresh INTEGER NOT NULL
);
-- The left seat's token is 'abc'.
INSERT INTO rooms VALUES (
    'den',
    '{"moves":["one"],"result":"*","padding":0,"nudges":1}',
    '{"left":"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}',
    2,
    1
);
