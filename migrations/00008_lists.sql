-- What makes lists and counts quick. Triggers derive all of it from the other tables.

-- +goose Up

-- What lists filter, sort and count by, copied from an issue, its bug and its
-- repository. Those rows are wide, and joining them all would take most of a second.
CREATE TABLE listings (
    issue_id      bigint PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    bug_id        bigint NOT NULL,
    repository_id bigint,
    -- The four orders, all of one type so that a cursor can hold any. Times are Unix seconds.
    opened_at     float8 NOT NULL,
    changed_at    float8 NOT NULL,
    rank          float8 NOT NULL,
    reactions     float8 NOT NULL,
    snoozed_until timestamptz,
    number        integer NOT NULL,
    private       boolean NOT NULL,
    closed        boolean NOT NULL,
    accepted      boolean NOT NULL,
    duplicate     boolean NOT NULL,
    queue         text NOT NULL,
    provider      text NOT NULL,
    assignee      text NOT NULL, -- in lower case, as are author and labels
    symptom       text NOT NULL,
    fix_status    text NOT NULL,
    resource      text NOT NULL, -- the first
    outcome       text NOT NULL,
    work          text NOT NULL,
    author        text NOT NULL,
    resources     text[] NOT NULL,
    labels        text[] NOT NULL
);
-- Each order can be paged through without reading the table.
CREATE INDEX listings_rank ON listings (rank DESC, issue_id DESC) INCLUDE (private, closed);
CREATE INDEX listings_opened ON listings (opened_at DESC, issue_id DESC) INCLUDE (private, closed);
CREATE INDEX listings_changed ON listings (changed_at DESC, issue_id DESC) INCLUDE (private, closed);
CREATE INDEX listings_reactions ON listings (reactions DESC, issue_id DESC) INCLUDE (private, closed);
CREATE INDEX listings_queue ON listings (queue, rank DESC, issue_id DESC) INCLUDE (private, accepted, snoozed_until);
CREATE INDEX listings_work ON listings (work) INCLUDE (private) WHERE work <> 'idle';
CREATE INDEX listings_resources ON listings USING gin (resources) WITH (fastupdate = off);
CREATE INDEX listings_number ON listings (number);

-- The triggers run at commit, so a listing is the last row that a transaction locks.
-- The lock comes first and the reading after it: of two writers, the later sees both.
-- Its plans are made once, perhaps while the tables are empty, and must suit full ones.
-- +goose StatementBegin
CREATE FUNCTION relist() RETURNS trigger LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
    ids bigint[];
    one bigint;
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'issues' THEN ids := ARRAY[NEW.id];
    WHEN 'bugs' THEN ids := ARRAY(SELECT id FROM issues WHERE bug_id = NEW.id ORDER BY id);
    ELSE ids := ARRAY(SELECT id FROM issues WHERE repository_id = NEW.id ORDER BY id);
    END CASE;
    FOREACH one IN ARRAY ids LOOP
        PERFORM FROM listings WHERE issue_id = one FOR NO KEY UPDATE;
        INSERT INTO listings
        SELECT i.id, b.id, i.repository_id, extract(epoch FROM coalesce(i.opened_at, i.created_at)), extract(epoch FROM b.changed_at),
            b.rank, i.reactions, b.snoozed_until, i.number,
            r.private IS TRUE, i.closed, b.accepted, b.ruling = 'duplicate', b.queue, b.provider, lower(b.assignee), b.symptom, b.fix_status,
            coalesce(b.resources[1], ''), b.outcome, b.work, lower(i.author), b.resources, ARRAY(SELECT lower(l) FROM unnest(i.labels) l)
        FROM issues i JOIN bugs b ON b.id = i.bug_id LEFT JOIN repositories r ON r.id = i.repository_id WHERE i.id = one
        ON CONFLICT (issue_id) DO UPDATE SET
            (issue_id, bug_id, repository_id, opened_at, changed_at, rank, reactions, snoozed_until, number, private, closed, accepted, duplicate,
                queue, provider, assignee, symptom, fix_status, resource, outcome, work, author, resources, labels) = ROW(excluded.*)
        WHERE listings IS DISTINCT FROM excluded;
    END LOOP;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE CONSTRAINT TRIGGER issues_relisted AFTER INSERT OR UPDATE OF bug_id, repository_id, opened_at, number, reactions, closed, author, labels
    ON issues INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.bug_id IS NOT NULL) EXECUTE FUNCTION relist();
CREATE CONSTRAINT TRIGGER bugs_relisted AFTER UPDATE ON bugs INITIALLY DEFERRED FOR EACH ROW WHEN (
    (OLD.changed_at, OLD.snoozed_until, OLD.rank, OLD.accepted, OLD.ruling, OLD.queue, OLD.provider, OLD.assignee, OLD.symptom, OLD.fix_status, OLD.resources, OLD.outcome, OLD.work)
    IS DISTINCT FROM
    (NEW.changed_at, NEW.snoozed_until, NEW.rank, NEW.accepted, NEW.ruling, NEW.queue, NEW.provider, NEW.assignee, NEW.symptom, NEW.fix_status, NEW.resources, NEW.outcome, NEW.work)
) EXECUTE FUNCTION relist();
CREATE CONSTRAINT TRIGGER repositories_relisted AFTER UPDATE ON repositories INITIALLY DEFERRED FOR EACH ROW
    WHEN (OLD.private <> NEW.private) EXECUTE FUNCTION relist();

-- How many listings there are of each kind, so that no page has to count them. A kind
-- may have several rows, whose sum counts: writers only add rows, and so never wait.
CREATE TABLE tallies (
    id            bigint GENERATED ALWAYS AS IDENTITY,
    private       boolean NOT NULL,
    closed        boolean NOT NULL,
    accepted      boolean NOT NULL,
    snoozed_until timestamptz,
    queue         text NOT NULL,
    provider      text NOT NULL,
    assignee      text NOT NULL,
    issues        integer NOT NULL
);

-- Now and then one writer sums the rows up, and drops the snoozes that have ended.
-- +goose StatementBegin
CREATE FUNCTION tally(l listings, step integer) RETURNS void LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    added bigint;
BEGIN
    INSERT INTO tallies VALUES (DEFAULT, l.private, l.closed, l.accepted, l.snoozed_until, l.queue, l.provider, l.assignee, step) RETURNING id INTO added;
    IF added % 500 = 0 AND pg_try_advisory_xact_lock(hashtextextended('tallies', 0)) THEN
        WITH parts AS (DELETE FROM tallies RETURNING *)
        INSERT INTO tallies OVERRIDING SYSTEM VALUE
        SELECT added, private, closed, accepted, CASE WHEN snoozed_until > now() THEN snoozed_until END, queue, provider, assignee, sum(issues)
        FROM parts GROUP BY 2, 3, 4, 5, 6, 7, 8 HAVING sum(issues) <> 0;
    END IF;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION retally() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN PERFORM tally(OLD, -1); END IF;
    IF TG_OP <> 'DELETE' THEN PERFORM tally(NEW, 1); END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER listings_tallied AFTER INSERT OR DELETE ON listings FOR EACH ROW EXECUTE FUNCTION retally();
CREATE TRIGGER listings_retallied AFTER UPDATE ON listings FOR EACH ROW WHEN (
    (OLD.private, OLD.closed, OLD.accepted, OLD.snoozed_until, OLD.queue, OLD.provider, OLD.assignee)
    IS DISTINCT FROM
    (NEW.private, NEW.closed, NEW.accepted, NEW.snoozed_until, NEW.queue, NEW.provider, NEW.assignee)
) EXECUTE FUNCTION retally();

-- bugs.affected turned round, so that a search by version reads no bug's wide row.
CREATE TABLE affected_versions (
    version text NOT NULL,
    bug_id  bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    PRIMARY KEY (version, bug_id)
);
CREATE INDEX affected_versions_bug ON affected_versions (bug_id);

-- +goose StatementBegin
CREATE FUNCTION list_affected() RETURNS trigger LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    DELETE FROM affected_versions WHERE bug_id = NEW.id AND version <> ALL (NEW.affected);
    INSERT INTO affected_versions SELECT unnest(NEW.affected), NEW.id EXCEPT SELECT unnest(OLD.affected), NEW.id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER bugs_added AFTER INSERT ON bugs FOR EACH ROW WHEN (NEW.affected <> '{}') EXECUTE FUNCTION list_affected();
CREATE TRIGGER bugs_affected AFTER UPDATE ON bugs FOR EACH ROW WHEN (OLD.affected <> NEW.affected) EXECUTE FUNCTION list_affected();

-- For a common word the planner would read every issue's words instead of the index,
-- not knowing that they lie compressed outside their rows.
-- +goose StatementBegin
CREATE FUNCTION issues_with(query text) RETURNS bigint[] LANGUAGE sql STABLE
SET enable_seqscan = off SET work_mem = '32MB' AS $$
    SELECT array_agg(issue_id) FROM readings WHERE words @@ query::tsquery
$$;
-- +goose StatementEnd

-- Whether a set of ids, given as a bit for each, has one.
-- +goose StatementBegin
CREATE FUNCTION has_bit(bits bytea, id bigint) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN id < length(bits) * 8::bigint THEN get_bit(bits, id) = 1 ELSE false END
$$;
-- +goose StatementEnd
