-- Who may see an issue, and how long GitHub's word that a repository is public is believed.

-- +goose Up
ALTER TABLE repositories
    ADD checked_at   timestamptz, -- when GitHub was last asked whether it is public; null if only saved files name it
    ADD public_until timestamptz; -- it turns private then, unless GitHub has confirmed that it is public
UPDATE repositories SET checked_at = now() - interval '14 minutes', public_until = now() + interval '1 day' WHERE github_id IS NOT NULL;

ALTER TABLE issues
    ADD restricted boolean NOT NULL DEFAULT false, -- it came from a saved file, or GitHub no longer shows it
    ADD audience   smallint NOT NULL DEFAULT 0 CHECK (audience IN (0, 1, 2)); -- a workflow.Audience, which triggers set

-- +goose StatementBegin
CREATE FUNCTION set_audience() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'repositories' THEN
        UPDATE issues SET audience = audience WHERE repository_id = NEW.id;
    ELSE
        NEW.audience := CASE WHEN NEW.restricted THEN 2 WHEN (SELECT private FROM repositories WHERE id = NEW.repository_id) THEN 1 ELSE 0 END;
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER issues_audience BEFORE INSERT OR UPDATE OF repository_id, restricted, audience ON issues
    FOR EACH ROW EXECUTE FUNCTION set_audience();
CREATE TRIGGER repositories_audience AFTER UPDATE ON repositories FOR EACH ROW WHEN (OLD.private <> NEW.private) EXECUTE FUNCTION set_audience();
CREATE TRIGGER issues_hidden AFTER UPDATE ON issues FOR EACH ROW
    WHEN (NEW.bug_id IS NOT NULL AND OLD.restricted <> NEW.restricted) EXECUTE FUNCTION mark_change();

-- Listings and tallies copy the audience in place of the repository's privacy.
DROP TRIGGER listings_retallied ON listings;
DROP TRIGGER repositories_relisted ON repositories;
ALTER TABLE listings ALTER private TYPE smallint USING private::integer;
ALTER TABLE listings RENAME private TO audience;
ALTER TABLE tallies ALTER private TYPE smallint USING private::integer;
ALTER TABLE tallies RENAME private TO audience;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION relist() RETURNS trigger LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
    ids bigint[];
    one bigint;
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'issues' THEN ids := ARRAY[NEW.id];
    ELSE ids := ARRAY(SELECT id FROM issues WHERE bug_id = NEW.id ORDER BY id);
    END CASE;
    FOREACH one IN ARRAY ids LOOP
        PERFORM FROM listings WHERE issue_id = one FOR NO KEY UPDATE;
        INSERT INTO listings
        SELECT i.id, b.id, i.repository_id, extract(epoch FROM coalesce(i.opened_at, i.created_at)), extract(epoch FROM b.changed_at),
            b.rank, i.reactions, b.snoozed_until, i.number,
            i.audience, i.closed, b.accepted, b.ruling = 'duplicate', b.queue, b.provider, lower(b.assignee), b.symptom, b.fix_status,
            coalesce(b.resources[1], ''), b.outcome, b.work, lower(i.author), b.resources, ARRAY(SELECT lower(l) FROM unnest(i.labels) l)
        FROM issues i JOIN bugs b ON b.id = i.bug_id WHERE i.id = one
        ON CONFLICT (issue_id) DO UPDATE SET
            (issue_id, bug_id, repository_id, opened_at, changed_at, rank, reactions, snoozed_until, number, audience, closed, accepted, duplicate,
                queue, provider, assignee, symptom, fix_status, resource, outcome, work, author, resources, labels) = ROW(excluded.*)
        WHERE listings IS DISTINCT FROM excluded;
    END LOOP;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION tally(l listings, step integer) RETURNS void LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    added bigint;
BEGIN
    INSERT INTO tallies VALUES (DEFAULT, l.audience, l.closed, l.accepted, l.snoozed_until, l.queue, l.provider, l.assignee, step) RETURNING id INTO added;
    IF added % 500 = 0 AND pg_try_advisory_xact_lock(hashtextextended('tallies', 0)) THEN
        WITH parts AS (DELETE FROM tallies RETURNING *)
        INSERT INTO tallies OVERRIDING SYSTEM VALUE
        SELECT added, audience, closed, accepted, CASE WHEN snoozed_until > now() THEN snoozed_until END, queue, provider, assignee, sum(issues)
        FROM parts GROUP BY 2, 3, 4, 5, 6, 7, 8 HAVING sum(issues) <> 0;
    END IF;
END $$;
-- +goose StatementEnd

CREATE TRIGGER listings_retallied AFTER UPDATE ON listings FOR EACH ROW WHEN (
    (OLD.audience, OLD.closed, OLD.accepted, OLD.snoozed_until, OLD.queue, OLD.provider, OLD.assignee)
    IS DISTINCT FROM
    (NEW.audience, NEW.closed, NEW.accepted, NEW.snoozed_until, NEW.queue, NEW.provider, NEW.assignee)
) EXECUTE FUNCTION retally();
CREATE CONSTRAINT TRIGGER issues_audience_relisted AFTER UPDATE ON issues INITIALLY DEFERRED FOR EACH ROW
    WHEN (NEW.bug_id IS NOT NULL AND OLD.audience <> NEW.audience) EXECUTE FUNCTION relist();

-- Nothing says that what was imported is public. Samples and the reports that bots posted are.
UPDATE issues SET restricted = github_id IS NULL AND NOT sample AND (repository_id IS NOT NULL OR author NOT LIKE '% (token)')
WHERE github_id IS NULL OR repository_id IN (SELECT id FROM repositories WHERE private);
