score: 84
tier: Preferred
