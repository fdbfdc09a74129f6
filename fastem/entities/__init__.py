"""Entity recognition: CRF and SVM members, their weighted vote, and the genetic search for its weights."""
