CREATE TABLE dbo.DimCustomer (
    CustomerKey int IDENTITY PRIMARY KEY, No int NOT NULL, Name nvarchar(20) NOT NULL, City nvarchar(20),
    ValidFrom datetime2(7) NOT NULL, ValidTill datetime2(7));
CREATE TABLE dbo.FactSale (No int PRIMARY KEY, SoldOn date, CustomerKey int REFERENCES dbo.DimCustomer (CustomerKey), Amount decimal(6,2));
ALTER TABLE dbo.FactSale ADD CONSTRAINT small_sales CHECK (Amount < 1000);
CREATE TABLE dbo.Region (RegionId int PRIMARY KEY, City nvarchar(20) NOT NULL);
INSERT INTO dbo.Region VALUES (1, N'Ulm'), (2, N'Köln'), (3, N'Kiel');
CREATE TABLE dbo.Blocked (No int PRIMARY KEY);
INSERT INTO dbo.Blocked VALUES (17);
CREATE TABLE dbo.Invoice (No int PRIMARY KEY, Amount int, ChangedAt datetime2(3));
