"""The audited record of a table's transfers: statements, the Dealer's report and exports."""
