//! Camera rigs, tours and travellers.
