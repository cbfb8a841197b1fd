audited_years: 3
sanctions: 0
