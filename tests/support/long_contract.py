"""An invented agreement of any length, thick with defined terms and cross-references."""


def long_contract(articles, sections=20):
    lines = [
        "SUPPLY AGREEMENT",
        'This Supply Agreement is dated as of May 1, 2022, between Orrin Mills Ltd. (the "Buyer")'
        ' and Tessel Yarns LLC (the "Supplier").',
    ]
    for article in range(1, articles + 1):
        lines.append(f"ARTICLE {article}\nDELIVERIES TO DEPOT {article}")
        lines += [
            f"Section {article}.{section:02} Lot {article}-{section}. The Supplier shall deliver"
            f" {article * 100 + section} bales to the Buyer, subject to Section 1.01, and the"
            " Buyer shall weigh each bale on arrival."
            for section in range(1, sections + 1)
        ]
    return "\n\n".join(lines)
