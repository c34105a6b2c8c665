"""A job's rounds, from its plan to its items in the bank. The caller holds the job's lock."""

from collections import defaultdict
from math import ceil

from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from db import bank
from db.item_rows import chunks
from db.jobs import lifecycle
from db.jobs.ledger import DRAFTS, Ledger, Planned
from db.jobs.tables import BatchRow, DraftRow, JobRow
from db.jobs.views import OUTCOME, ROUND_SHARE, RowOutcome
from db.struck import without_struck
from tasks.drafts import Draft, Plan
from tasks.items import Item
from tasks.terms import GAP

MAX_EARLIER = 200  # the newest sentences on a topic; more would slow every stage down
SHARES = 4  # a large job's rounds divide evenly among two or four workers
PLAN_SHARE = 0.1  # of the progress bar


def begin(session: Session, job: JobRow, plan: Plan) -> None:
    ledger = Ledger(wanted=plan.wanted, exhausted=plan.exhausted, distinct=job.delivery == "new")
    rows = []
    for position, draft in enumerate(sorted(plan.drafts, key=lambda draft: draft.index)):
        if draft.dropped:
            ledger.drop(draft.row, draft.dropped)
        else:
            light = draft.model_dump(include={"row", "fingerprint", "worth", "claims"})
            body = draft.model_dump_json()
            rows.append({"job_id": job.id, "position": position, "body": body, **light})
    for chunk in chunks(rows):
        session.execute(insert(DraftRow).execution_options(render_nulls=True), chunk)
    session.execute(delete(BatchRow).where(BatchRow.job_id == job.id))
    job.asked, job.notes, job.progress = sum(plan.wanted), plan.notes, PLAN_SHARE
    _go_on(session, job, ledger)


def close(session: Session, job: JobRow) -> None:
    """Every batch of the round has finished."""
    ledger = Ledger.model_validate_json(job.ledger or "")
    batches = BatchRow.job_id == job.id
    drafts = []
    query = select(BatchRow.state, BatchRow.error, BatchRow.drafts).where(batches)
    for state, error, body in session.execute(query.order_by(BatchRow.position, BatchRow.id)):
        drafts += DRAFTS.validate_json(body)
        if state == "failed" and error:
            ledger.errors.append(error)
    session.execute(delete(BatchRow).where(batches))

    _lock_collection(session, job)
    _mend(session, drafts)
    made = [draft.item.fingerprint for draft in ledger.accepted + drafts if draft.item]
    ledger.accept(drafts, _held(session, job, made))
    job.progress += (1 - job.progress) * ROUND_SHARE
    _go_on(session, job, ledger)


def _lock_collection(session: Session, job: JobRow) -> None:
    """So that what this job finds free in its collection is still free when it commits."""
    if session.get_bind().dialect.name == "postgresql":  # SQLite has one writer anyway
        session.execute(select(func.pg_advisory_xact_lock(func.hashtext(job.collection))))


def _held(session: Session, job: JobRow, fingerprints: list[str]) -> set[str]:
    return bank.taken(session, job.collection, {*fingerprints}) if job.delivery == "new" else set()


def _mend(session: Session, drafts: list[Draft]) -> None:
    made = [(draft, draft.item) for draft in drafts if draft.item and not draft.dropped]
    mended = without_struck(session, [item for _, item in made])
    for (draft, _), item in zip(made, mended, strict=True):
        draft.item = item
        if item is None:
            draft.dropped = "distractors struck out by a reviewer"


def _go_on(session: Session, job: JobRow, ledger: Ledger) -> None:
    """Open another round if one is needed and there are drafts for it. Otherwise finish."""
    while any(ledger.shortfall()):
        job.round += 1
        drafts = _release(session, job, ledger)
        if not drafts:
            break
        if job.delivery == "same":
            drafts = _not_answered_before(session, job, ledger, drafts)
        if drafts:
            _fill_earlier(session, job, ledger, drafts)
            _make_batches(session, job, drafts, ledger.wanted)
            job.ledger, job.made = ledger.model_dump_json(), len(ledger.accepted)
            return
    _finish(session, job, ledger)


def _release(session: Session, job: JobRow, ledger: Ledger) -> list[Draft]:
    its = DraftRow.job_id == job.id
    columns = (getattr(DraftRow, name) for name in Planned._fields)
    query = select(*columns).where(its).order_by(DraftRow.position)
    plan = [Planned(*row) for row in session.execute(query)]
    held = _held(session, job, [draft.fingerprint for draft in plan if draft.fingerprint])
    chosen, passed = ledger.release(plan, held, job.round)
    bodies = select(DraftRow.body).where(its).order_by(DraftRow.position)
    drafts = [
        Draft.model_validate_json(body)
        for chunk in chunks(chosen)
        for body in session.scalars(bodies.where(DraftRow.position.in_(chunk)))
    ]
    for chunk in chunks(chosen + passed):
        spent = delete(DraftRow).where(its, DraftRow.position.in_(chunk))
        session.execute(spent.execution_options(synchronize_session=False))
    return drafts


def _not_answered_before(
    session: Session, job: JobRow, ledger: Ledger, drafts: list[Draft]
) -> list[Draft]:
    """Settle the rows whose item is in the bank, at no model cost. Returns the others."""
    ids = [bank.item_id(job.collection, draft.fingerprint or "") for draft in drafts]
    stored = {item.id: item for item in bank.items_by_id(session, ids)}
    answered = [
        Draft(
            index=draft.index,
            row=draft.row,
            item=item,
            dropped="its item was rejected in review" if item.status == "rejected" else None,
        )
        for draft, id_ in zip(drafts, ids, strict=True)
        if (item := stored.get(id_))
    ]
    if answered:
        ledger.accept(answered, held=())
    return [draft for draft, id_ in zip(drafts, ids, strict=True) if id_ not in stored]


def _fill_earlier(session: Session, job: JobRow, ledger: Ledger, drafts: list[Draft]) -> None:
    texts = bank.texts_by_topic(session, job.collection, {d.topic for d in drafts if d.topic})
    for done in ledger.accepted:
        if done.topic and done.topic in texts and (item := done.item):
            texts[done.topic].append(item.text or (item.stem or "").replace(GAP, item.key or "", 1))
    for draft in drafts:
        if draft.topic:
            draft.earlier = texts[draft.topic][-MAX_EARLIER:]


def _make_batches(session: Session, job: JobRow, drafts: list[Draft], wanted: list[int]) -> None:
    """Of even size, and the same however many workers there are."""
    count = ceil(len(drafts) / job.batch_size)
    size = len(wanted) if len(wanted) > 1 else sum(wanted)  # a row of a list is about one draft
    if size > SHARES * job.batch_size:  # or its last rounds would leave workers idle
        count = min(ceil(count / SHARES) * SHARES, len(drafts))
    for position in range(count):
        part = drafts[position * len(drafts) // count : (position + 1) * len(drafts) // count]
        body = DRAFTS.dump_json(part).decode()
        lifecycle.add_batch(session, job, 1, body, position=position, share=1 / count)


def _finish(session: Session, job: JobRow, ledger: Ledger) -> None:
    if ledger.errors and not ledger.accepted:
        lifecycle.end(session, job, "failed", ledger.errors[-1])
        return
    if ledger.errors:
        job.notes = [*job.notes, f"Skipped {len(ledger.errors)} draft(s): {ledger.errors[-1]}"]
    accepted = sorted(ledger.accepted, key=lambda draft: (draft.row, draft.index))
    items = [draft.item for draft in accepted if draft.item]
    if job.delivery != "report":
        bank.add_items(session, job.collection, items, [draft.topic for draft in accepted])

    ids, checked = defaultdict(list), defaultdict(list)
    for draft, item in zip(accepted, items, strict=True):
        if job.delivery != "report":
            ids[draft.row].append(bank.item_id(job.collection, item.fingerprint))
        if job.delivery in ("report", "import"):
            checked[draft.row].append(Item(**dict(item), id="", collection=job.collection))
    rows = [
        RowOutcome(
            asked=ledger.wanted[row],
            ids=ids[row],
            checked=checked[row],
            reason=ledger.row_reason(row) if missing else None,
        )
        for row, missing in enumerate(ledger.shortfall())
    ]
    job.outcome, job.made = OUTCOME.dump_json(rows, exclude_defaults=True).decode(), len(items)
    lifecycle.end(session, job, "done", ledger.reason())
