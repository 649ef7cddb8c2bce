"""Files for the stack's tests."""

from hereof.cli.demo import DEAL

LEVERAGE = "What is the maximum Leverage Ratio?"


def deal_files():
    return {path.name: path.read_bytes() for path in sorted(DEAL.iterdir())}


def lease(rent, *more_clauses, premises="Pier Nine"):
    clauses = [f"Rent. The tenant shall pay a monthly rent of {rent}.", *more_clauses]
    numbered = (f"{number}. {clause}" for number, clause in enumerate(clauses, 1))
    opening = f"This Lease of {premises} is dated as of May 1, 2024."
    return "\n\n".join([f"LEASE OF {premises.upper()}", opening, *numbered]).encode()
