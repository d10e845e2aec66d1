import { useLocation, useNavigate } from 'react-admin';

/** A choice that lives in the address, so that a link or a reload keeps it. */
export function useSearchParam(name: string): [value: string | null, setValue: (value: string) => void] {
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  function setValue(value: string): void {
    const params = new URLSearchParams(search);
    params.set(name, value);
    navigate(`${pathname}?${params}`, { replace: true });
  }
  return [new URLSearchParams(search).get(name), setValue];
}
