export const TOKEN_IN_MEMORY =
  'No keyring is available, so the token is held only in memory. You will be asked for it again after Clawtray quits.';
